// npm run bench -- studio. It needs Chromium, on the PATH or named by MILLRACE_TEST_CHROMIUM.
import { chromium, type Page } from 'playwright-core';
import { quantile } from '@/bench/load';
import { startProduct } from '@/bench/product';
import { newAgentFile } from '@/lib/graph/editing/agent';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { findChromium } from '@/lib/platform/chromium';
import { client } from '@/tests/support/client';
import { flow, line, node, set } from '@/tests/support/flows';
import { timeFrames } from './frames';

const ACCOUNT = { name: 'Bench', email: 'bench@example.com', password: 'a long enough password' };
const NODES = 300;
const COLUMNS = 15;
const STEPS = 10_000;
const RUNS = 100_000;
const CLIENTS = 32;
const SENTENCE = 'Thank the customer by name, say what was done about the order, and offer further help. ';
const TOOL = {
  type: 'function',
  name: 'double',
  parameters: { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] },
  code: 'return args.n * 2;',
};

export type Product = Awaited<ReturnType<typeof startProduct>>;
export type Report = (what: string, measured: number, target?: number) => void;

const range = (length: number) => Array.from({ length }, (_, index) => index);
const card = (page: Page, id: string) => page.locator(`.react-flow__node[data-id="${id}"]`);

/** One chain in rows, in which each node reads the one before it. */
function largeWorkflow(): WorkflowFile {
  const file = line(
    range(NODES - 1).map((n) => node(`n${n}`, 'message', { text: `After {{ ${n ? `n${n - 1}` : 'begin'}.text }}` })),
  );
  const position = (n: number) => ({ x: (n % COLUMNS) * 272, y: Math.floor(n / COLUMNS) * 130 });
  return { ...file, nodes: file.nodes.map((entry, n) => ({ ...entry, position: position(n) })) };
}

/** Makes the first account, and gives the API of its workspace. */
async function signUp(page: Page, { origin, output }: Product) {
  const token = /#token=(\S+)/.exec(output())?.[1];
  await page.request.post('/api/v1/setup', { data: { ...ACCOUNT, token }, failOnStatusCode: true });
  await page.goto('/sign-in');
  await page.getByLabel('E-mail address').fill(ACCOUNT.email);
  await page.getByLabel('Password').fill(ACCOUNT.password);
  await page.keyboard.press('Enter');
  await page.waitForURL(/workflows|welcome/);
  const created = await page.request.post('/api/v1/keys', { data: { name: 'Bench' }, headers: { origin } });
  const headers = { authorization: `Bearer ${(await created.json()).key}`, 'content-type': 'application/json' };
  const { ok } = client(() => origin, headers);
  return (path: string, body?: unknown): Promise<{ id: string; status?: string }> => ok('POST', path, body);
}

type Post = Awaited<ReturnType<typeof signUp>>;

const scriptKb = async (page: Page) => {
  await page.waitForLoadState('networkidle');
  return page.evaluate(() => {
    const scripts = (performance.getEntriesByType('resource') as PerformanceResourceTiming[]).filter(({ name }) =>
      name.endsWith('.js'),
    );
    return scripts.reduce((sum, script) => sum + script.decodedBodySize, 0) / 1000;
  });
};

async function dragging(page: Page, id: string): Promise<number> {
  const from = await card(page, id).boundingBox();
  if (!from) throw new Error(`${id} is not drawn.`);
  const [x, y] = [from.x + from.width / 2, from.y + from.height / 4];
  await page.mouse.move(x, y);
  await page.mouse.down();
  const p95 = await timeFrames(page, 'pointermove', async () => {
    for (const n of range(300)) await page.mouse.move(x + 120 * Math.sin(n / 20), y + 60 - 60 * Math.cos(n / 20));
  });
  await page.mouse.up();
  if ((await card(page, id).boundingBox())?.x === from.x) throw new Error(`${id} did not move.`);
  return p95;
}

async function typing(page: Page, id: string): Promise<number> {
  await card(page, id).click();
  await page.getByRole('textbox', { name: 'Text', exact: true }).click();
  await page.keyboard.press('Control+Home');
  const p95 = await timeFrames(page, 'keydown', () => page.keyboard.type(SENTENCE.repeat(2), { delay: 60 }));
  await card(page, id).getByText(SENTENCE).waitFor();
  await page.keyboard.press('Escape');
  return p95;
}

async function measureEditor(page: Page, post: Post, report: Report): Promise<void> {
  const { id } = await post('/workflows', largeWorkflow());
  await page.goto(`/workflows/${id}`);
  await card(page, 'begin').waitFor();
  report('Script that opens the editor, kB', await scriptKb(page), 1500);
  await page.getByRole('button', { name: 'Fit to view' }).click();
  await page.waitForTimeout(1000);
  report(`Dragging, all ${NODES} nodes in view, p95 ms a frame`, await dragging(page, 'n126'), 32);
  report(`Typing, all ${NODES} nodes in view, p95 ms a frame`, await typing(page, 'n171'), 32);
  report('Script with a node’s form and its text editor, kB', await scriptKb(page));
  for (const _ of range(8)) await page.keyboard.press('=', { delay: 250 });
  report('Dragging, zoomed in, p95 ms a frame', await dragging(page, 'n156'), 32);
  report('Typing, zoomed in, p95 ms a frame', await typing(page, 'n140'), 32);
}

async function measureAgent(page: Page, post: Post, report: Report): Promise<void> {
  const file = newAgentFile('Helper', { provider: 'ollama', model: 'any' });
  const nodes = file.nodes.map((entry) =>
    entry.type === 'ai-agent' ? { ...entry, config: { ...entry.config, tools: [TOOL] } } : entry,
  );
  const { id } = await post('/workflows', { ...file, nodes });
  await page.goto(`/workflows/${id}`);
  const instructions = page.getByRole('textbox', { name: 'Instructions' });
  await instructions.fill(SENTENCE);
  report('Script that opens an agent and takes its instructions, kB', await scriptKb(page), 1500);
  await instructions.pressSequentially('{{ ');
  await page.getByRole('listbox').waitFor();
  report('Script once its instructions hold a template, kB', await scriptKb(page));
}

/** From the address bar to the first row on screen: the middle one of so many. */
export async function opening(page: Page, path: string, row: string, count = 5): Promise<number> {
  const times: number[] = [];
  for (const _ of range(count)) {
    await page.goto('about:blank');
    await page.goto(path, { waitUntil: 'commit' });
    const shownAt = await page.waitForFunction(
      (selector) => document.querySelector(selector) && performance.now(),
      row,
    );
    times.push(Number(await shownAt.jsonValue()));
  }
  return quantile(times, 0.5);
}

async function measureRuns(page: Page, post: Post, report: Report): Promise<void> {
  async function runnerOf(file: WorkflowFile) {
    const { id } = await post('/workflows', file);
    await post(`/workflows/${id}/publish`);
    return async (input: unknown) => {
      const run = await post(`/workflows/${id}/runs?wait=120`, { input });
      if (run.status !== 'succeeded') throw new Error(`A run is ${run.status}.`);
      return run.id;
    };
  }
  const nodes = [
    node('each', 'for-each', { items: '{{ $json.list }}' }),
    set('double', '{{ loop.item * 2 }}', { parent: 'each' }),
  ];
  const long = await (await runnerOf(flow(nodes, 'begin>each')))({ list: range(STEPS - 2) });
  report('Opening a run of 10,000 steps, ms', await opening(page, `/runs/${long}`, '[role=treeitem]'), 1000);

  await page.goto('about:blank');
  const runShort = await runnerOf(line([set('one', 1)]));
  await Promise.all(
    range(CLIENTS).map(async () => {
      for (const n of range(RUNS / CLIENTS)) await runShort({ n });
    }),
  );
  report('Opening a list of 100,000 runs, ms', await opening(page, '/runs', 'main a[href^="/runs/"]'), 1000);
}

/** Lends a page, and prints what is reported. The product is stopped afterwards. */
export async function measureInBrowser(
  product: Product,
  measure: (page: Page, post: Post, report: Report) => Promise<void>,
) {
  const rows: Record<string, unknown> = {};
  const report: Report = (what, measured, target) => {
    rows[what] = { measured: Math.round(measured), ...(target && { target, met: measured < target }) };
  };
  try {
    const executablePath = findChromium(process.env.MILLRACE_TEST_CHROMIUM, process.env.PATH)?.path;
    if (!executablePath) throw new Error('Install Chromium, or set MILLRACE_TEST_CHROMIUM to its path.');
    const browser = await chromium.launch({ executablePath });
    try {
      const page = await browser.newPage({ baseURL: product.origin, viewport: { width: 1440, height: 900 } });
      await measure(page, await signUp(page, product), report);
    } finally {
      await browser.close();
    }
  } finally {
    console.table(rows);
    await product.stop();
  }
}

export async function measureStudio(): Promise<void> {
  await measureInBrowser(await startProduct(''), async (page, post, report) => {
    await measureEditor(page, post, report);
    await measureAgent(page, post, report);
    await measureRuns(page, post, report);
  });
}
