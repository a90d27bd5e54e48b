import { readContents } from '../formats';
import { capturePage } from '../formats/capture';
import { readSheet } from '../sheets/read';
import { writeSheet } from '../sheets/write';
import { type SplitOptions, splitText } from '../split';

/** All that a parser process does. Each job loads the libraries that it needs. */
export const jobs = {
  readContents,
  capturePage,
  readSheet,
  writeSheet,
  htmlText: async ({ html }: { html: string }) => (await import('../formats/html')).wholeText(html),
  split: ({ text, ...options }: SplitOptions & { text: string }) => splitText(text, options),
};
