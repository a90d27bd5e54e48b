import { isDeepStrictEqual } from 'node:util';
import { MillraceError } from '@/lib/errors';
import { isObject } from '@/lib/json';
import { formatBytes, LIMITS } from '@/lib/limits';
import { reader } from '../../processing/lists/values';
import {
  checkOnlyPage,
  failure,
  firstPage,
  isCounted,
  nextPage,
  type Page,
  type PageRequest,
  type Pagination,
} from './turning';

export interface Answer extends Page {
  status: number;
  bytes: number;
}

function itemsOf({ items: path }: Pagination, { status, body }: Answer, number: number): unknown[] {
  const items = status === 204 ? [] : reader(path)(body);
  if (Array.isArray(items)) return items;
  const members = isObject(body) ? ` It has: ${Object.keys(body).slice(0, 20).join(', ')}.` : '';
  throw failure(`Page ${number} ${path ? `has no list at "${path}"` : 'is no list'}.${members} Check "Items at".`);
}

/** The last answer, with the items of all pages as its body. It is the whole list or a failure. */
export async function allPages(
  pagination: Pagination,
  start: PageRequest,
  ask: (request: PageRequest, number: number) => Promise<Answer>,
): Promise<Answer & { pages: number }> {
  const { maxPages } = pagination;
  const tooLong = () =>
    new MillraceError(
      'TOO_MANY_PAGES',
      `The list has more than ${maxPages} pages. Raise "Page limit", or ask for less.`,
    );
  const pages: unknown[][] = [];
  let request = firstPage(pagination, start);
  let bytes = 0;
  for (let number = 1; ; number++) {
    const answer = await ask(request, number);
    const items = itemsOf(pagination, answer, number);
    if (items.length > 0 && number > maxPages) throw tooLong();
    if (items.length > 0 && isDeepStrictEqual(items, pages.at(-1))) {
      throw failure(`Page ${number} is the same as the one before it. Check how the service takes the next page.`);
    }
    bytes += answer.bytes;
    if (bytes > LIMITS.valueBytes) {
      const message = `The pages together are larger than ${formatBytes(LIMITS.valueBytes)}. Ask for less.`;
      throw new MillraceError('VALUE_TOO_LARGE', message);
    }
    pages.push(items);
    const next = nextPage(pagination, request, answer, items.length);
    if (!next && number === 1 && items.length > 0) checkOnlyPage(pagination, request, answer);
    if (!next) return { ...answer, body: pages.flat(), pages: number };
    // A counted list may be asked for one page past the limit, to see that it is empty.
    if (number >= maxPages && !isCounted(pagination)) throw tooLong();
    request = next;
  }
}
