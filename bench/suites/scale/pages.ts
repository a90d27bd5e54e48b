import type { Page } from 'playwright-core';
import { quantile } from '@/bench/load';
import { dayOf } from '@/lib/services/usage/days';
import { DAY_MS } from '@/lib/time';
import { opening, type Report } from '../studio';

const TARGET_MS = 500;
const OPENINGS = Number(process.env.BENCH_OPENINGS ?? 5);
/** Only the pages whose address matches. */
const CHOSEN = new RegExp(process.env.BENCH_PAGES ?? '');

/** The ids that the pages' addresses need. */
export type Places = Record<'workspace' | 'busy' | 'quiet' | 'run' | 'waiting' | 'store', string>;

const LOADED = 'main:not(:has([aria-label=Loading]))';
const [ROW, TITLE, NODE, STEP, NONE] = ['tbody tr', 'h1', '.react-flow__node', '[role=treeitem]', '.border-dashed h2'];

/** Each address, and what it shows once it has its data. */
function pagesOf({ workspace, busy, quiet, run, waiting, store }: Places): [path: string, shown: string][] {
  const longAgo = dayOf(Date.now() - 25 * DAY_MS);
  const plain = `/templates /knowledge /knowledge/${store} /credentials /variables /stored-values /settings
    /billing /reference /usage/caps /workflows/${busy}/publish /console/plans /console/sign-up /console/mail
    /console/models /console/health /console/workspaces/${workspace} /console/statements/${workspace}`;
  const lists = `/workflows /runs /runs?status=failed /runs?status=waiting /runs?status=succeeded /runs?trigger=form
    /runs?workflowId=${busy} /runs?workflowId=${quiet} /runs?period=dates&from=${longAgo}&to=${longAgo}
    /usage/calls?period=30 /members /keys /console/workspaces /console/statements
    /audit /audit?actor=rare /audit?action=rare /audit?target=rare /audit?target=usual /audit?from=${longAgo}&to=${longAgo}`;
  const conversations = `/conversations /conversations?workflowId=${quiet} /conversations?only=taken
    /conversations?only=up /conversations?only=down`;
  const empty = `/runs?status=cancelled /runs?trigger=mail /runs?workflowId=${busy}&status=failed`;
  const showing = (paths: string, shown: string) => paths.split(/\s+/).map((path): [string, string] => [path, shown]);
  return [
    ...showing(lists, ROW),
    ...showing(conversations, 'li button'),
    ...showing(empty, NONE),
    ...showing(`/runs/${run} /runs/${waiting}`, STEP),
    [`/workflows/${busy}`, NODE],
    ['/approvals', 'form'],
    ['/usage?period=30', '.recharts-bar'],
    ...showing(plain, TITLE),
  ];
}

/** As a link in the Studio opens it, from a page with none of its data but the sidebar's. The median of three. */
async function following(page: Page, origin: string, path: string, shown: string): Promise<number> {
  const times: number[] = [];
  while (times.length < 3) {
    await page.goto(origin + (path === '/variables' ? '/credentials' : '/variables'));
    const took = await page.locator(`${LOADED} ${TITLE}`).evaluate(
      async (left, [path, shown]) => {
        await new Promise((idle) => requestIdleCallback(idle));
        const began = performance.now();
        (window as unknown as { next: { router: { push(path: string): void } } }).next.router.push(path);
        while (left.isConnected || !document.querySelector(shown)) await new Promise(requestAnimationFrame);
        return performance.now() - began;
      },
      [path, shown] as const,
    );
    times.push(took);
  }
  return quantile(times, 0.5);
}

/** From the click on a list's button to its next rows on screen, for the slowest of the next three pages. */
async function turning(page: Page, path: string): Promise<number> {
  await page.goto(path);
  const more = page.getByRole('button', { name: 'Show older' });
  let slowest = 0;
  for (let turn = 0; turn < 3; turn++) {
    const took = await more.evaluate(async (button: HTMLElement) => {
      const size = () => document.querySelectorAll('main *').length;
      const [began, before] = [performance.now(), size()];
      button.click();
      while (size() < before + 50) await new Promise(requestAnimationFrame);
      return performance.now() - began;
    });
    slowest = Math.max(slowest, took);
  }
  return slowest;
}

const slowestCall = (page: Page) =>
  page.evaluate(() => {
    const calls = performance.getEntriesByType('resource').filter(({ name }) => name.includes('/api/'));
    return Math.max(0, ...calls.map(({ duration }) => duration));
  });

export async function measurePages(page: Page, origin: string, places: Places, report: Report): Promise<void> {
  const named = (path: string) =>
    Object.entries(places).reduce((text, [name, id]) => text.replace(id, `<${name}>`), path);
  const refused: string[] = [];
  page.on('response', (answer) => answer.status() >= 400 && refused.push(`${answer.status()} from ${answer.url()}`));
  const times = { loaded: [] as number[], 'by a link': [] as number[] };
  let slowest = 0;
  for (const [path, shown] of pagesOf(places).filter(([path]) => CHOSEN.test(path))) {
    const took = await opening(page, origin + path, `${LOADED} ${shown}`, OPENINGS).catch((cause) => {
      throw new Error(`${path} did not open.`, { cause });
    });
    slowest = Math.max(slowest, await slowestCall(page));
    const followed = await following(page, origin, path, `${LOADED} ${shown}`);
    report(`${named(path)}, loaded, ms`, took, TARGET_MS);
    report(`${named(path)}, by a link, ms`, followed, TARGET_MS);
    times.loaded.push(took);
    times['by a link'].push(followed);
  }
  for (const [way, all] of Object.entries(times)) {
    report(`The median page, ${way}, ms`, quantile(all, 0.5), TARGET_MS);
    report(`The slowest page, ${way}, ms`, Math.max(...all), TARGET_MS);
  }
  for (const path of ['/runs', '/runs?status=failed', '/approvals', '/usage/calls?period=30', '/console/workspaces']) {
    if (CHOSEN.test(path)) report(`${path}, a later page, ms`, await turning(page, origin + path), TARGET_MS);
  }
  report('The slowest API call of any page, ms', slowest);
  if (refused.length > 0) throw new Error(`Pages got ${refused.join(', ')}.`);
}
