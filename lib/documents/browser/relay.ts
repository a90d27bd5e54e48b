import type { CDPSession } from 'playwright-core';
import { MillraceError } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';
import { isRead, type Outbound, type OutboundResponse } from '@/lib/platform/outbound';
import { Slots } from '@/lib/platform/slots';

interface Paused {
  requestId: string;
  resourceType: string;
  request: { url: string; method: string; headers: Record<string, string> };
}

const REQUESTS_AT_ONCE = 32;
/** They describe the bytes as they travelled, or offer ways around the relay. */
const NOT_PASSED_ON = new Set(['content-encoding', 'content-length', 'transfer-encoding', 'connection', 'alt-svc']);

function headersOf({ headers }: OutboundResponse) {
  return Object.entries(headers)
    .filter(([name]) => !NOT_PASSED_ON.has(name))
    .flatMap(([name, joined]) =>
      (name === 'set-cookie' ? joined.split(/, (?=[^;,=\s]+=)/) : [joined]).map((value) => ({ name, value })),
    );
}

/**
 * Makes each of a browser's requests for it, through the address guard. It listens to the whole browser, so workers,
 * frames and every hop of a redirect come by here.
 */
export class Relay {
  /** Why each request that failed did, by its address. */
  readonly failures = new Map<string, unknown>();
  readonly #slots = new Slots(REQUESTS_AT_ONCE, REQUESTS_AT_ONCE);
  #requests = 0;
  #bytes = 0;

  constructor(
    private readonly session: CDPSession,
    private readonly outbound: Outbound,
    private readonly signal: AbortSignal,
    /** Called when the page passes a limit, since what it shows from then on may be incomplete. */
    private readonly giveUp: (error: MillraceError) => void,
  ) {}

  async start(): Promise<void> {
    // Answering fails once the page has given the request up.
    this.session.on('Fetch.requestPaused', (paused) => void this.#answer(paused).catch(() => {}));
    await this.session.send('Fetch.enable');
  }

  refuse(url: string, reason: unknown): void {
    if (this.failures.size < LIMITS.browseRequests) this.failures.set(url, reason);
  }

  #tooLarge(problem: string): MillraceError {
    const error = new MillraceError('RESPONSE_TOO_LARGE', `${problem} Try Web Scraping, which loads the page alone.`);
    this.giveUp(error);
    return error;
  }

  async #answer({ requestId, request, resourceType }: Paused): Promise<void> {
    try {
      if (!isRead(request.method))
        throw new MillraceError('READ_ONLY', `Browse only reads, so it sends no ${request.method}.`);
      if (resourceType === 'Media' || resourceType === 'EventSource') {
        throw new MillraceError('READ_ONLY', 'Browse loads no sound, video or event stream.');
      }
      if (++this.#requests > LIMITS.browseRequests) {
        throw this.#tooLarge(`The page makes more than ${LIMITS.browseRequests} requests.`);
      }
      const answer = await this.#slots.run({ workspaceId: '', signal: this.signal }, () => this.#fetch(request));
      await this.session.send('Fetch.fulfillRequest', { requestId, ...answer });
    } catch (error) {
      this.refuse(request.url, error);
      await this.session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
    }
  }

  async #fetch({ url, method, headers }: Paused['request']) {
    const response = await this.outbound.request({
      url,
      method,
      headers: { ...headers, 'accept-encoding': 'gzip, br' },
      timeoutMs: LIMITS.browseSeconds * 1000,
      signal: this.signal,
      keepRedirect: true,
    });
    const chunks: Buffer[] = [];
    for await (const chunk of response.body) {
      this.#bytes += chunk.length;
      if (this.#bytes > LIMITS.browseBytes) {
        throw this.#tooLarge(`The page loads more than ${formatBytes(LIMITS.browseBytes)}.`);
      }
      chunks.push(chunk);
    }
    // Without a phrase, Chromium refuses a status that it does not know.
    const status = { responseCode: response.status, responsePhrase: String(response.status) };
    return { ...status, responseHeaders: headersOf(response), body: Buffer.concat(chunks).toString('base64') };
  }
}
