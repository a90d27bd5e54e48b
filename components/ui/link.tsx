// biome-ignore lint/style/noRestrictedImports: this is the one place
import NextLink from 'next/link';
import type { ComponentProps } from 'react';

/**
 * A link within the product. It fetches nothing ahead: a page reads its data in the browser, so Next.js would only have
 * the server render the frame again for each link in view, on the thread that runs workflows.
 */
export const Link = (props: Omit<ComponentProps<typeof NextLink>, 'prefetch'>) => (
  <NextLink {...props} prefetch={false} />
);
