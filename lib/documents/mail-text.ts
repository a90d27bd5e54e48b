import { LIMITS } from '@/lib/limits';
import { ParserPool } from './parser/pool';
import type { Reader } from './types';

/** Its own, so that a mail neither waits behind a long OCR nor gets as much time as one. */
const parsers = new ParserPool({ seconds: LIMITS.mailTextSeconds, memoryBytes: LIMITS.documentMemoryBytes });

/** A mail's HTML as Markdown. In another process, since anyone can send a small mail that takes seconds to lay out. */
export const mailText = (html: string, reader: Reader) => parsers.run('htmlText', { name: 'The HTML', html }, reader);
