import { readdirSync, readFileSync } from 'node:fs';

const underDocs = readdirSync('docs', { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.md'));

export const PAGES = ['README.md', ...underDocs.map((path) => `docs/${path}`)];

export const read = (page: string) => readFileSync(page, 'utf8');

/** The page without its fenced blocks. */
const prose = (page: string) => read(page).replaceAll(/^```.*?^```/gms, '');

export const blocks = (page: string, language: string) =>
  [...read(page).matchAll(/^```(\w*)\n(.*?)^```/gms)].flatMap(([, kind, text = '']) => (kind === language ? text : []));

/** The first group of each match in the page's prose. */
export const mentions = (page: string, pattern: RegExp) =>
  [...prose(page).matchAll(pattern)].map(([, found = '']) => found);
