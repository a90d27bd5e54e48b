import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Step } from '../runner';
import type { Ingesting } from './capability';
import type { PageOrder, Visit } from './page';
import { robotsOf } from './robots';
import type { Progress, Site, Ticket } from './shapes';
import { folderAfter, folderOf, isSameSite, isWithin } from './site';

/** Redirects and broken links take a request and give no page. */
const VISITS_PER_PAGE = 3;

interface Stop {
  url: string;
  depth: number;
}

/**
 * Reads a site breadth first, a step for each page. All that it decides follows from the journal, so after a crash it
 * comes back to the same page without a request.
 *
 * A page is never removed for being out of reach, since one bad answer can cut off a whole site. Each page of an
 * earlier crawl is asked for, linked or not, and goes only on the site's own word.
 */
export class Crawl {
  private readonly rulesFor: ReturnType<typeof robotsOf>;
  private readonly queue: Stop[] = [];
  private readonly queued = new Set<string>();
  private readonly gone: string[] = [];
  private known = new Set<string>();
  /** The pages that count against the limit. */
  private held = new Set<string>();
  private folder: string;
  private visits = 0;
  private stored = 0;
  private lastAt = 0;
  private limit: Progress['limit'];
  private firstFailure: Visit['failure'];

  constructor(
    private readonly site: Site,
    private readonly ticket: Ticket,
    private readonly ingesting: Ingesting,
    private readonly step: Step,
  ) {
    this.rulesFor = robotsOf(step);
    this.folder = folderOf(site.url);
  }

  async run() {
    const { site, step, queue, ingesting } = this;
    const { began, known } = await step.once('begun', async () => ({
      began: Date.now(),
      known: await ingesting.known(),
    }));
    [this.known, this.held] = [new Set(known), new Set(known)];
    this.enqueue(site.url, 0);
    for (const [index, stop] of queue.entries()) {
      await this.consider(stop, began + site.maxMinutes * 60_000, queue.length - index);
      if (this.limit === 'time') break;
      if (index === queue.length - 1) for (const url of known) this.enqueue(url, Number.POSITIVE_INFINITY);
    }
    if (this.stored === 0) {
      const { code = 'NO_TEXT', message = `No page was found at ${site.url}.` } = this.firstFailure ?? {};
      throw new MillraceError(code, message);
    }
    const removed = this.gone.filter((url) => this.known.has(url));
    await ingesting.remove(removed);
    await ingesting.report({ done: this.visits, total: this.visits, limit: this.limit });
    return { pages: this.stored, removed: removed.length };
  }

  private enqueue(url: string, depth: number): void {
    if (this.queued.has(url)) return;
    this.queued.add(url);
    this.queue.push({ url, depth });
  }

  private async consider(stop: Stop, deadline: number, waiting: number): Promise<void> {
    const { url, depth } = stop;
    const { maxPages } = this.site;
    const isFull = this.held.size >= maxPages || this.visits >= maxPages * VISITS_PER_PAGE;
    const { allows, delayMs } = await this.rulesFor(url);
    const dueAt = this.lastAt + delayMs;
    if (!allows(url)) {
      if (depth === 0) throw new MillraceError('ROBOTS_DISALLOWED', `The site's robots.txt forbids reading ${url}.`);
      this.gone.push(url);
    } else if (isFull && depth > 0 && !this.known.has(url)) {
      this.limit = 'pages';
    } else if (this.visits > 0 && dueAt > deadline) {
      this.limit = 'time';
    } else {
      if (this.visits > 0) await this.step.sleepUntil(dueAt);
      const left = Math.max(1, Math.min(waiting, maxPages - this.stored));
      this.take(stop, await this.visit(stop, { done: this.visits, total: this.visits + left }));
    }
  }

  private async visit({ url, depth }: Stop, progress: Progress): Promise<Visit> {
    const folder = depth < this.site.maxDepth ? this.folder : undefined;
    const order: PageOrder = { ticket: this.ticket, url, folder, isKnown: this.known.has(url), progress };
    return (await this.step.runInner(String(++this.visits), 'page', order)).output as Visit;
  }

  private take({ url, depth }: Stop, { at, stored, gone, movedTo, links = [], failure }: Visit): void {
    this.lastAt = at;
    this.firstFailure ??= failure;
    if (stored) this.stored++;
    if (gone) {
      this.gone.push(url);
      this.held.delete(url);
    } else if (!movedTo) this.held.add(url);
    if (depth === 0 && failure && links.length === 0) throw new MillraceError(failure.code, failure.message);
    if (depth === 0 && movedTo) this.begin(url, movedTo);
    if (movedTo && isWithin(this.folder, movedTo)) this.enqueue(movedTo, depth);
    for (const link of links) this.enqueue(link, depth + 1);
  }

  private begin(from: string, to: string): void {
    if (!isSameSite(from, to))
      throw new MillraceError('OTHER_SITE', `${from} leads to another site, ${new URL(to).host}. Crawl that instead.`);
    if (this.visits > LIMITS.redirects)
      throw new MillraceError('TOO_MANY_REDIRECTS', `${this.site.url} redirects more than ${LIMITS.redirects} times.`);
    this.folder = folderAfter(from, to);
  }
}
