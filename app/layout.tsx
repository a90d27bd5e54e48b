import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './globals.css';
import type { Metadata } from 'next';
import { headers } from 'next/headers';
import type { ReactNode } from 'react';
import { Providers } from '@/components/shell/providers';
import { RESTORE_THEME } from '@/components/shell/theme';

export const metadata: Metadata = { title: { default: 'Millrace', template: '%s · Millrace' } };

/** Otherwise zod tries `new Function`, which the content security policy reports. */
const NO_EVAL = 'globalThis.__zod_globalConfig={jitless:true};';

export default async function RootLayout({ children }: { children: ReactNode }) {
  const nonce = (await headers()).get('x-nonce') ?? undefined;
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script nonce={nonce}>{NO_EVAL + RESTORE_THEME}</script>
      </head>
      <body>
        <Providers>{children}</Providers>
      </body>
    </html>
  );
}
