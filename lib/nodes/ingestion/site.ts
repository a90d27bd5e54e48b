import { NAME_CHARACTERS } from './shapes';

const NO_DOCUMENT = /\.(png|jpe?g|gif|webp|avif|svg|ico|css|m?js|woff2?|ttf|mp[34]|webm|mov|wav|zip|t?gz|dmg|exe)$/i;

const siteOf = ({ host }: URL) => host.replace(/^www\./, '');

/** A site is the same with or without `www.`, and by HTTP or HTTPS. */
export const isSameSite = (a: string, b: string) => siteOf(new URL(a)) === siteOf(new URL(b));

export const folderOf = (url: string) => new URL('.', url).href;

export function isWithin(folder: string, link: string): boolean {
  const { pathname, username, password } = new URL(link);
  const isPlain = link.length <= NAME_CHARACTERS && !username && !password && !NO_DOCUMENT.test(pathname);
  return isPlain && isSameSite(folder, link) && pathname.startsWith(new URL(folder).pathname);
}

/** The folder that a crawl keeps to once its first address has redirected. `/docs` to `/docs/` narrows it. */
export const folderAfter = (from: string, to: string) =>
  from.endsWith('/') && isWithin(from, to) ? from : folderOf(to);
