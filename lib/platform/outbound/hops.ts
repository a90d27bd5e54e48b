import querystring from 'node:querystring';
import { MillraceError } from '@/lib/errors';
import type { Hop } from './exchange';
import type { OutboundRequest, OutboundResponse } from './types';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const OUTSIDE_HEADER_VALUE = /[^\t\x20-\x7e\x80-\xff]/;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export function isRead(method: string): boolean {
  return method === 'GET' || method === 'HEAD' || method === 'OPTIONS';
}

// The text is never quoted: it may hold a secret.
function parseUrl(text: string, base?: URL): URL {
  const url = URL.parse(text, base?.href);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  const subject = base ? `${base.host} redirected to an address that` : 'The URL';
  throw new MillraceError('INVALID_URL', `${subject} is not a valid one starting with http:// or https://.`);
}

function headersFor({ username, password }: URL, given: Record<string, string> = {}): Record<string, string> {
  const headers: Record<string, string> = { 'user-agent': 'Millrace' };
  if (username || password) {
    headers.authorization = `Basic ${Buffer.from(querystring.unescape(`${username}:${password}`)).toString('base64')}`;
  }
  for (const [name, value] of Object.entries(given)) {
    if (!HEADER_NAME.test(name)) {
      throw new MillraceError('INVALID_HEADER', `${JSON.stringify(name)} cannot be the name of a header.`);
    }
    if (OUTSIDE_HEADER_VALUE.test(value)) {
      const message = `The header ${name} holds a line break, or another character that a header cannot. Remove or encode it.`;
      throw new MillraceError('INVALID_HEADER', message);
    }
    headers[name.toLowerCase()] = value;
  }
  // The true length is sent. A wrong one would fail only once the request is on its way.
  if ('content-length' in headers) delete headers['content-length'];
  return headers;
}

export function firstHop({ url: text, method = 'GET', headers, body, signal, veto, timeoutMs }: OutboundRequest): Hop {
  const url = parseUrl(text);
  const began = performance.now();
  return { url, method, headers: headersFor(url, headers), body, signal, veto, timeoutMs, began, redirected: false };
}

/**
 * Where a redirect leads, if it is followed. After a write, only "done, the result is over there" is: any other
 * would mean sending the write again, or dropping it and reporting the success of a GET.
 */
export function nextHop(hop: Hop, { status, headers: { location } }: OutboundResponse): Hop | undefined {
  if (!REDIRECTS.has(status) || location === undefined) return undefined;
  const seeOther = hop.method !== 'HEAD' && (status === 303 || (status === 302 && hop.method === 'POST'));
  if (!seeOther && !isRead(hop.method)) return undefined;

  // Headers arrive as Latin-1, and servers write this one in UTF-8.
  const url = parseUrl(Buffer.from(location, 'latin1').toString(), hop.url);
  // Any header may hold a secret, and so may the body.
  const sameOrigin = url.origin === hop.url.origin;
  const body = sameOrigin && !seeOther ? hop.body : undefined;
  const kept = Object.entries(hop.headers).filter(([name]) => sameOrigin && (body || !name.startsWith('content-')));
  const method = seeOther ? 'GET' : hop.method;
  return { ...hop, url, method, headers: headersFor(url, Object.fromEntries(kept)), body, redirected: true };
}
