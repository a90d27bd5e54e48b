import { setMaxListeners } from 'node:events';
import type { Browser, Page, Response } from 'playwright-core';
import { MillraceError } from '@/lib/errors';
import { describeMissing } from '@/lib/graph/problems';
import { formatBytes, LIMITS } from '@/lib/limits';
import type { Chromium } from '@/lib/platform/chromium';
import type { Outbound } from '@/lib/platform/outbound';
import { Slots } from '@/lib/platform/slots';
import { refusal, shortAddress, withScheme } from '../download';
import type { Reader } from '../types';
import { launch } from './launch';
import { look, photograph } from './look';
import { Relay } from './relay';

export interface Visit {
  url: string;
  /** A CSS selector. */
  waitFor?: string;
  screenshot: 'window' | 'page' | 'off';
  timeoutSeconds: number;
}

/** How long a page may go on loading once its HTML has come. Some never stop. */
const SETTLE_MS = 5000;
const slots = new Slots(LIMITS.browsers, LIMITS.browsersPerWorkspace);

/** Opens the page and lets it draw itself. It may move on to another meanwhile. */
async function open(page: Page, relay: Relay, url: URL, { waitFor, timeoutSeconds }: Visit): Promise<void> {
  const last: { url: string; response?: Response } = { url: url.href };
  page.on('request', (request) => {
    if (request.isNavigationRequest() && request.frame() === page.mainFrame()) last.url = request.url();
  });
  page.on('response', (response) => {
    if (response.url() === last.url && response.request().isNavigationRequest()) last.response = response;
  });
  function check(): void {
    if (relay.failures.get(last.url) instanceof MillraceError && last.response?.url() !== last.url)
      throw relay.failures.get(last.url);
    const { response } = last;
    if (response && response.status() >= 400) throw refusal(new URL(last.url), response.status(), response.headers());
  }
  await page.goto(url.href, { waitUntil: 'domcontentloaded' }).catch((error) => {
    check();
    if (!/Download is starting/.test(error.message)) throw error;
    throw new MillraceError(
      'UNSUPPORTED_FORMAT',
      `${shortAddress(url)} is a file, not a page. Use the Document Loader.`,
    );
  });
  if (waitFor) await page.locator(`css=${waitFor}`).filter({ visible: true }).first().waitFor();
  await page.waitForLoadState('networkidle', { timeout: Math.min(SETTLE_MS, timeoutSeconds * 250) }).catch(() => {});
  check();
  if (page.url().startsWith('chrome-error:')) throw relay.failures.get(last.url);
}

async function read(browser: Browser, url: URL, visit: Visit, outbound: Outbound, over: AbortController) {
  const relay = new Relay(await browser.newBrowserCDPSession(), outbound, over.signal, (error) => over.abort(error));
  await relay.start();
  const page = await browser.newPage({ acceptDownloads: false, viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(0);
  page.on('popup', (popup) => void popup.close().catch(() => {}));
  page.on('websocket', (socket) =>
    relay.refuse(socket.url(), new MillraceError('READ_ONLY', 'Browse only reads, so it opens no WebSocket.')),
  );
  await open(page, relay, url, visit);
  const sight = await look(page);
  if (!sight)
    throw new MillraceError(
      'VALUE_TOO_LARGE',
      `${shortAddress(url)} shows more than ${formatBytes(LIMITS.valueBytes)} of text.`,
    );
  const { height, ...seen } = sight;
  const picture = visit.screenshot === 'off' ? undefined : await photograph(page, visit.screenshot, height);
  const notLoaded = [...relay.failures].flatMap(([address, error]) =>
    error instanceof MillraceError ? `${shortAddress(new URL(address))}: ${error.message}` : [],
  );
  return { ...seen, url: page.url(), picture, notLoaded };
}

function explain(error: unknown, url: URL, { waitFor, timeoutSeconds }: Visit, late: boolean): MillraceError {
  const place = shortAddress(url);
  if (late) {
    const missing = waitFor ? `show "${waitFor}"` : 'load';
    return new MillraceError('TIMEOUT', `${place} did not ${missing} within ${timeoutSeconds} s.`, { transient: true });
  }
  if (error instanceof MillraceError) return error;
  if (/parsing (css )?selector|not a valid selector/.test(String(error))) {
    return new MillraceError('INVALID_PARAMETER', `Wait for: "${waitFor}" is not a valid CSS selector.`);
  }
  const reason = /net::\w+|crashed/.exec(String(error))?.[0] ?? 'it changed while it was read';
  return new MillraceError('BROWSER_FAILED', `The browser could not show ${place} (${reason}).`, { transient: true });
}

/** One that is told to end fails its page as if the site were at fault, and only later disconnects. */
const isClosing = (browser: Browser) =>
  browser.newPage().then(
    () => false,
    () => true,
  );

/** Each visit has a Chromium of its own, so nothing is shared between steps and nothing stays behind. */
export async function visitPage(chromium: Chromium | undefined, visit: Visit, reader: Reader & { outbound: Outbound }) {
  if (!chromium) throw new MillraceError('NO_BROWSER', describeMissing('program', 'chromium'));
  const url = URL.parse(withScheme(visit.url));
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new MillraceError('INVALID_URL', 'The URL is not a valid one starting with http:// or https://.');
  }
  return slots.run(reader, async () => {
    const browser = await launch(chromium);
    const over = new AbortController();
    const stop = () => over.abort();
    setMaxListeners(0, over.signal);
    const timer = setTimeout(stop, visit.timeoutSeconds * 1000);
    reader.signal.addEventListener('abort', stop);
    const stopped = new Promise<never>((_, reject) => over.signal.addEventListener('abort', reject));
    stopped.catch(() => {});
    try {
      reader.signal.throwIfAborted();
      return await Promise.race([read(browser, url, visit, reader.outbound, over), stopped]);
    } catch (error) {
      reader.signal.throwIfAborted();
      if (over.signal.reason instanceof MillraceError) throw over.signal.reason;
      if (!over.signal.aborted && (await Promise.race([isClosing(browser), stopped.catch(() => false)])))
        throw new MillraceError('BROWSER_STOPPED', 'The browser was stopped. Try again.', { transient: true });
      throw explain(error, url, visit, over.signal.aborted);
    } finally {
      clearTimeout(timer);
      reader.signal.removeEventListener('abort', stop);
      stop();
      await browser.close();
    }
  });
}
