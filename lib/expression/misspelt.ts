import { isSpeltLike } from '../spelling';
import { invalid } from './errors';

const ALMOST_REFERENCE = /\$\{ *\$?(\w{1,12})[.:] *([\w-]{1,100})/g;
const KINDS = { variable: ['var', 'vars'], credential: ['secret', 'secrets'] };

/** Takes a part of a text that holds no true reference. What was meant for one would be sent on as it is written. */
export function refuseMisspeltReference(text: string, start = 0, end = text.length): void {
  for (const { 1: word = '', 2: name = '', index } of text.slice(start, end).matchAll(ALMOST_REFERENCE)) {
    for (const [kind, others] of Object.entries(KINDS)) {
      if (!isSpeltLike(word, kind) && !others.includes(word.toLowerCase())) continue;
      const meant = `\${${kind}.${name.replaceAll('-', '_')}}`;
      throw invalid(text, start + index, `Write a ${kind} as ${meant}. For plain text, write its $ as {{ "$" }}.`);
    }
  }
}
