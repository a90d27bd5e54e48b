import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import {
  type APIRequestContext,
  type Browser,
  type BrowserContextOptions,
  chromium,
  type Page,
  request,
} from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { until } from './app';
import { freePorts } from './daemon';
import { onPath } from './on-path';
import { describeWithProgram } from './programs';

/** The first start builds the product. */
const START_MS = 300_000;
/** Each wait has its own, shorter limit. This one only has to hold their sum on a busy machine. */
const TEST_MS = 120_000;

/** Chromium without its own interface, which it would otherwise draw anew for each test. */
const SHELL = process.env.MILLRACE_TEST_CHROMIUM ? undefined : onPath('chromium-headless-shell');
const OUTSIDE = /^https?:\/\/(?!(127\.0\.0\.1|localhost):)/;
const ONLY_LOOPBACK = [
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

export const OPERATOR = { name: 'Operator', email: 'operator@example.com', password: 'a long enough password' };
export const PHONE = { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true };

/** `npm start`, as a user runs it, on a new data folder. It keeps its port across restarts. */
async function prepareProduct(settings: Record<string, string>) {
  const [port] = await freePorts(1);
  const dataDir = mkdtempSync(join(tmpdir(), 'millrace-browser-'));
  const inherited = Object.entries(process.env).filter(([name]) => !/^(MILLRACE_|DATABASE_URL$)/.test(name));
  const env = { ...Object.fromEntries(inherited), PORT: `${port}`, MILLRACE_DATA_DIR: dataDir, ...settings };
  let child: ChildProcess | undefined;
  let output = '';

  const product = {
    url: `http://127.0.0.1:${port}`,
    setupUrl: () => until(() => /http\S+\/setup#token=\S+(?=\s)/.exec(output)?.[0], 'the setup link'),
    async start() {
      output = '';
      const started = spawn('npm', ['start'], { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
      child = started;
      for (const stream of [started.stdout, started.stderr]) {
        stream.on('data', (text) => {
          output += text;
        });
      }
      started.on('close', () => {
        child = undefined;
      });
      const isReady = () => {
        if (!child) throw new Error(`npm start ended:\n${output}`);
        return output.includes('Millrace is ready');
      };
      await until(isReady, 'the server', START_MS);
    },
    /** `kill -9` of npm and the server alike. */
    async kill() {
      if (!child?.pid) return;
      process.kill(-child.pid, 'SIGKILL');
      await once(child, 'close');
    },
    async remove() {
      await product.kill();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
  return product;
}

export async function signIn(page: Page, { email, password } = OPERATOR) {
  await page.getByLabel('E-mail address').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

export async function expectAccessible(page: Page) {
  // No page has a frame, so axe needs no second page to join their results in.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  const { violations } = await axe.analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)),
  ).toEqual([]);
}

function client(http: APIRequestContext) {
  const api = {
    /** Gives the answer's JSON. A body that is a form goes as one. */
    async ok(method: string, path: string, body?: unknown) {
      const sent = body instanceof FormData ? { multipart: body } : { data: body };
      const answer = await http.fetch(`/api/v1${path}`, { method, ...sent, failOnStatusCode: true });
      return answer.status() === 204 ? undefined : answer.json();
    },
    async publish(workflow: unknown): Promise<string> {
      const { id } = await api.ok('POST', '/workflows', workflow);
      await api.ok('POST', `/workflows/${id}/publish`);
      return id;
    },
    run: (id: string, input: unknown = {}, wait = 25) =>
      api.ok('POST', `/workflows/${id}/runs?wait=${wait}`, { input }),
    runOnce: async (workflow: unknown, input?: unknown) => api.run(await api.publish(workflow), input),
  };
  return api;
}

export interface Site {
  product: Awaited<ReturnType<typeof prepareProduct>>;
  /** The REST API, as the operator. */
  api: ReturnType<typeof client>;
  /**
   * A page with its own cookies, signed in as the operator. It closes with the test, and fails it if a script threw
   * or anything was asked of an outside host.
   */
  open(path: string, options?: BrowserContextOptions): Promise<Page>;
}

interface SiteOptions {
  /** Leaves the instance as it first starts: no account, no `api`, and pages signed out. */
  fresh?: boolean;
  settings?: Record<string, string>;
  /** For Chromium. */
  args?: string[];
}

/** Tests that share one product and one Chromium. `site` is filled in before the first of them. */
export function describeInBrowser(
  name: string,
  define: (site: Site) => void,
  { fresh, settings = {}, args = [] }: SiteOptions = {},
) {
  vi.setConfig({ testTimeout: TEST_MS });
  describeWithProgram('chromium', name, (executablePath) => {
    let browser: Browser | undefined;
    let http: APIRequestContext | undefined;
    let storageState: BrowserContextOptions['storageState'];

    async function newPage(options?: BrowserContextOptions) {
      if (!browser) throw new Error('Open pages inside a test.');
      const context = await browser.newContext({
        baseURL: site.product.url,
        storageState,
        reducedMotion: 'reduce',
        ...options,
      });
      context.setDefaultTimeout(15_000);
      const faults: string[] = [];
      context.on('weberror', (thrown) => faults.push(`A script threw: ${thrown.error().stack}`));
      // A route would do this too, but it turns the browser's cache off.
      context.on('request', (request) => {
        if (OUTSIDE.test(request.url())) faults.push(`Asked an outside host for ${request.url()}`);
      });
      return { context, faults, page: await context.newPage() };
    }

    async function setUp() {
      const { url } = site.product;
      const token = (await site.product.setupUrl()).split('=')[1];
      http = await request.newContext({ baseURL: url, extraHTTPHeaders: { origin: url } });
      site.api = client(http);
      await site.api.ok('POST', '/setup', { ...OPERATOR, token });
      const form = { ...OPERATOR, ...(await (await http.get('/api/auth/csrf')).json()) };
      await http.post('/api/auth/callback/credentials', { form, maxRedirects: 0 });
      storageState = await http.storageState();
    }

    const site = {
      async open(path, options) {
        const { context, faults, page } = await newPage(options);
        onTestFinished(async () => {
          await context.close();
          expect(faults).toEqual([]);
        });
        await page.goto(path);
        return page;
      },
    } as Site;

    beforeAll(async () => {
      site.product = await prepareProduct(settings);
      await site.product.start();
      browser = await chromium.launch({ executablePath: SHELL ?? executablePath, args: [...ONLY_LOOPBACK, ...args] });
      if (!fresh) await setUp();
    }, START_MS + 30_000);

    afterAll(async () => {
      await http?.dispose();
      await browser?.close();
      await site.product?.remove();
    });

    define(site);
  });
}
