import { refusal } from '@/lib/documents/download';
import { noText } from '@/lib/documents/errors';
import { parsers } from '@/lib/documents/parser/pool';
import type { Contents } from '@/lib/documents/types';
import { type Failure, isOutage, MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { readBody } from '@/lib/platform/outbound';
import { implement, type Step } from '../runner';
import { ingestPage } from './definition';
import type { Progress, Ticket } from './shapes';
import { isWithin } from './site';
import { storeParts } from './store-parts';

const TIMEOUT_MS = 60_000;
const GONE = [404, 410];
const MOVED_FOR_GOOD = [301, 308];
/** Links lead to all sorts of things, and one that is no document is no failure of the crawl. */
const NOT_A_DOCUMENT = ['NO_TEXT', 'UNSUPPORTED_FORMAT'];

export interface PageOrder {
  ticket: Ticket;
  url: string;
  /** Links are followed within it. None are without one. */
  folder?: string;
  isKnown: boolean;
  progress: Progress;
}

export interface Visit {
  /** When the site last heard from the crawl. */
  at: number;
  stored?: true;
  /** The site says that nothing is here any more. */
  gone?: boolean;
  movedTo?: string;
  links?: string[];
  failure?: Failure;
}

type Look = Omit<Visit, 'at'> & { contents?: Contents };

const failureOf = ({ code, message }: Failure): Failure => ({ code, message });

/** Redirects are not followed here, since where they lead must first pass the crawl's rules. */
async function look({ url, folder }: PageOrder, step: Step): Promise<Look> {
  const { status, headers, body } = await step.outbound.request({
    url,
    headers: { accept: 'text/html,*/*;q=0.8', 'accept-encoding': 'gzip, br' },
    timeoutMs: TIMEOUT_MS,
    signal: step.signal,
    keepRedirect: true,
  });
  if (status >= 300) {
    body.destroy();
    const location = status < 400 && headers.location && Buffer.from(headers.location, 'latin1').toString();
    const target = location ? URL.parse(location, url) : null;
    if (target?.protocol.startsWith('http'))
      return { movedTo: target.href.split('#')[0], gone: MOVED_FOR_GOOD.includes(status) };
    return { failure: failureOf(refusal(new URL(url), status, headers)), gone: GONE.includes(status) };
  }
  const source = { name: url, url, bytes: await readBody(body), contentType: headers['content-type'] };
  const contents = await parsers.run('readContents', source, step);
  const links = (contents.links ?? []).flatMap((link) => (folder && isWithin(folder, link.url) ? link.url : []));
  const found = { links: links.slice(0, LIMITS.crawlLinks) };
  if (contents.parts.length > 0) return { ...found, contents };
  return { ...found, failure: failureOf(noText(url, 'A page that scripts draw needs the Browse node.')) };
}

/** A fault of the page is its outcome. One of the model or the budget fails the step, and with it the crawl. */
export const runIngestPage = implement(ingestPage, async (_, step): Promise<Visit> => {
  const order = step.input as PageOrder;
  const { ticket, url, isKnown, progress } = order;
  const ingesting = await step.knowledge.ingestion(ticket);
  await ingesting.report(progress);
  const { contents, ...seen } = await look(order, step).catch((error): Look => {
    if (step.signal.aborted || isOutage(error) || !(error instanceof MillraceError)) throw error;
    return { failure: failureOf(error) };
  });
  const visit = { ...seen, at: Date.now() };
  if (contents) {
    step.note(await storeParts(url, contents, ingesting, step));
    return { ...visit, stored: true };
  }
  const { failure, gone } = seen;
  if (failure && !gone && (isKnown || !NOT_A_DOCUMENT.includes(failure.code)))
    await ingesting.noteFailure(url, failure.message);
  return visit;
});
