import querystring from 'node:querystring';
import { MillraceError } from '@/lib/errors';
import { isTransientStatus, type Outbound, readBody, retryAfterMs } from '@/lib/platform/outbound';
import type { Source } from './types';

interface Request {
  url: string;
  headers?: Record<string, string>;
  timeoutSeconds: number;
}

/** An address without its query or password, either of which may be a secret. */
export const shortAddress = ({ host, pathname }: URL) => host + querystring.unescape(pathname).replace(/\/$/, '');

/** People leave the scheme out, as they do in a browser. */
export const withScheme = (url: string) => url.trim().replace(/^(?=[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$))/, 'https://');

export function refusal(url: URL, status: number, headers: Record<string, string>): MillraceError {
  return new MillraceError('HTTP_ERROR', `${shortAddress(url)} answered ${status}.`, {
    transient: isTransientStatus(status),
    retryAfterMs: retryAfterMs(headers),
  });
}

/** Gets a page or a file through the address guard. It is named by its address. */
export async function download(
  { url, headers, timeoutSeconds }: Request,
  { outbound, signal }: { outbound: Outbound; signal: AbortSignal },
): Promise<Source & { url: string }> {
  const response = await outbound.request({
    url: withScheme(url),
    headers: { accept: 'text/html,*/*;q=0.8', 'accept-encoding': 'gzip, br', ...headers },
    timeoutMs: timeoutSeconds * 1000,
    signal,
  });
  if (response.status >= 300) {
    response.body.destroy();
    throw refusal(response.url, response.status, response.headers);
  }
  const { origin, pathname, search } = response.url;
  return {
    name: shortAddress(response.url),
    bytes: await readBody(response.body),
    url: origin + pathname + search,
    contentType: response.headers['content-type'],
  };
}
