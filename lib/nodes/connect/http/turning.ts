// How one page leads to the next.
import { MillraceError } from '@/lib/errors';
import { parseExactly } from '@/lib/exact-json';
import type { ConfigOf } from '@/lib/graph/node';
import { asText, fieldOf, isObject } from '@/lib/json';
import { withParameter } from '@/lib/platform/query';
import { allAtOnce } from '@/lib/stepwise';
import { isMissing, numberOf, reader } from '../../processing/lists/values';
import { asJson } from './body';
import type { http } from './definition';
import { overlookedIn } from './overlooked';

export type Pagination = NonNullable<ConfigOf<typeof http>['pagination']>;

export interface PageRequest {
  url: string;
  body?: unknown;
}

export interface Page {
  url: URL;
  headers: Record<string, string>;
  body: unknown;
}

export const failure = (message: string) => new MillraceError('PAGINATION_FAILED', message);

/** A parameter's value is a token or a quoted text, in which a comma, a semicolon or a `<` means nothing (RFC 8288). */
const LINK_PART = /<([^<>]*)>|;\s*([^\s=;,]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s;,]*))/g;

function nextLink(header = ''): string | undefined {
  let target: string | undefined;
  for (const [, address, name, quoted, bare] of header.matchAll(LINK_PART)) {
    target = address ?? target;
    if (name?.toLowerCase() === 'rel' && /(^|\s)next(\s|$)/i.test(quoted ?? bare ?? '')) return target;
  }
}

function withMember(value: unknown, [name, ...rest]: string[], member: unknown): unknown {
  if (name === undefined) return member;
  return { ...(isObject(value) && value), [name]: withMember(fieldOf(value, name), rest, member) };
}

const jsonOf = ({ body = {} }: PageRequest): unknown =>
  typeof body === 'string' ? parseExactly(allAtOnce(asJson(body))) : body;

function at({ in: place, parameter = '' }: Pagination, request: PageRequest, position: unknown): PageRequest {
  if (place === 'query') return { ...request, url: withParameter(request.url, parameter, asText(position)) };
  return { ...request, body: withMember(jsonOf(request), parameter.split('.'), position) };
}

/** The page number or offset that a request asks for. The author's own is where the counting begins. */
function positionOf({ by, in: place, parameter = '' }: Pagination, request: PageRequest): number {
  const given =
    place === 'query' ? URL.parse(request.url)?.searchParams.get(parameter) : reader(parameter)(jsonOf(request));
  return numberOf(given) ?? (by === 'page' ? 1 : 0);
}

/** Such a list shows its end by a page with nothing on it. */
export const isCounted = ({ by }: Pagination) => by === 'page' || by === 'offset';

export function firstPage(pagination: Pagination, request: PageRequest): PageRequest {
  return isCounted(pagination) ? at(pagination, request, positionOf(pagination, request)) : request;
}

function following(pagination: Pagination, request: PageRequest, page: Page, count: number): PageRequest | undefined {
  const { by } = pagination;
  if (isCounted(pagination)) {
    if (count === 0) return undefined;
    return at(pagination, request, positionOf(pagination, request) + (by === 'page' ? 1 : count));
  }
  const next = by === 'link' ? nextLink(page.headers.link) : reader(pagination.next)(page.body);
  if (isMissing(next) || next === false) return undefined;
  if (by === 'cursor') return at(pagination, request, next);
  const url = typeof next === 'string' && URL.parse(next, page.url.href);
  if (!url) throw failure(`What ${page.url.host} gives as the next page is no URL. Check "Next at".`);
  return { ...request, url: url.href };
}

/** A service may leave the way on out of its only page, so this fails only where the page shows a mistake. */
export function checkOnlyPage(pagination: Pagination, request: PageRequest, { url, headers, body }: Page): void {
  if (pagination.more || isCounted(pagination)) return;
  const next = pagination.by === 'link' ? undefined : pagination.next;
  if (next && reader(next)(body) !== undefined) return;
  // The last item is there on every page that has items.
  if (next?.includes('[-1]')) throw failure(`Page 1 has nothing at "${next}". Correct "Next at".`);
  const sent = [...url.searchParams.values(), asText(request.body ?? '')];
  const path = overlookedIn(body, next, (text) => sent.some((part) => part.includes(text)));
  const sign = path ? `"${path}"` : nextLink(headers.link) && 'its Link header';
  if (!sign) return;
  const [lack, field] = next ? [`nothing at "${next}"`, 'Next at'] : ['no Link header to a next page', 'Next page by'];
  throw failure(`Page 1 has ${lack}, but ${sign} says that the list goes on. Correct "${field}", or set "More at".`);
}

/** Nothing after the last page. */
export function nextPage(pagination: Pagination, request: PageRequest, page: Page, count: number) {
  if (!pagination.more) return following(pagination, request, page, count);
  const more = reader(pagination.more)(page.body);
  if (more === undefined) throw failure(`The answer has nothing at "${pagination.more}". Correct "More at".`);
  if (!more || more === 'false') return undefined;
  const next = following(pagination, request, page, count);
  if (next) return next;
  throw failure(`${page.url.host} says that there is more, but not where. Check "Next at" and "Items at".`);
}
