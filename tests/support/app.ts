import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { startServer } from '@/lib/api/server';

type Headers = Record<string, string>;

export async function until<T>(check: () => T | Promise<T>, what: string, limitMs = 20_000): Promise<NonNullable<T>> {
  for (const end = Date.now() + limitMs; Date.now() < end; await sleep(10)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${what}.`);
}

/** Speaks the REST API as one caller. `url` is asked for each request, so a client outlives a restart. */
function client(url: () => string, identity: Headers = {}) {
  /** A body that is text, bytes or a form goes as it is. Any other goes as JSON. */
  function send(method: string, path: string, body?: unknown, headers: Headers = {}) {
    const isRaw = typeof body === 'string' || body instanceof Uint8Array || body instanceof FormData;
    return fetch(`${url()}/api/v1${path}`, {
      method,
      headers: { ...identity, ...headers },
      body: isRaw ? (body as BodyInit) : JSON.stringify(body),
    });
  }

  async function request(method: string, path: string, body?: unknown, headers?: Headers) {
    const answer = await send(method, path, body, headers);
    const text = await answer.text();
    return { status: answer.status, body: text ? JSON.parse(text) : undefined };
  }

  async function ok(method: string, path: string, body?: unknown, headers?: Headers) {
    const answer = await request(method, path, body, headers);
    expect(answer.status, `${method} ${path}: ${JSON.stringify(answer.body?.error)}`).toBeLessThan(300);
    return answer.body;
  }

  const api = {
    send,
    request,
    ok,
    async publish(workflow: unknown): Promise<string> {
      const { id } = await ok('POST', '/workflows', workflow);
      await ok('POST', `/workflows/${id}/publish`);
      return id;
    },
    begin: (id: string, input: unknown = {}) => ok('POST', `/workflows/${id}/runs`, { input }),
    run: (id: string, input: unknown = {}, headers?: Headers) =>
      ok('POST', `/workflows/${id}/runs?wait=25`, { input }, headers),
    runOnce: async (workflow: unknown, input?: unknown) => api.run(await api.publish(workflow), input),
    settled: (run: { id: string }) => ok('GET', `/runs/${run.id}?wait=25`),
    steps: async (run: { id: string }) => (await ok('GET', `/runs/${run.id}/steps`)).items,
    approvals: async (run: { id: string }) => (await ok('GET', `/approvals?runId=${run.id}`)).items,
    /** Decides the run's one open approval and gives the run as it next settles. */
    async decide(run: { id: string }, decision: 'approve' | 'reject', values?: unknown) {
      const open = await api.approvals(run);
      expect(open).toHaveLength(1);
      await ok('POST', `/approvals/${open[0].id}/decision`, { decision, values });
      return api.settled(run);
    },
    upload(name: string, bytes: BlobPart, type?: string) {
      const form = new FormData();
      form.set('file', new Blob([bytes], { type }), name);
      return ok('POST', '/files', form);
    },
  };
  return api;
}

/** The server, with its runtime, in this process on a free loopback port. Stop it before its database is removed. */
export async function startApp(env: Record<string, string>, connect?: Parameters<typeof startServer>[2]) {
  const start = () => startServer({ ...env, PORT: '0' }, process.cwd(), connect);
  const app = {
    /** Its `url`, `setupUrl`, `platform` and `services`. A restart replaces it. */
    server: await start(),
    as: (identity?: Headers) => client(() => app.server.url, identity),
    async workspace(name = 'Tests') {
      const { services } = app.server;
      const { id } = await services.workspaces.create(name);
      const { key } = await services.workspace(id).keys.create('Test key');
      return { id, apiKey: key, ...app.as({ authorization: `Bearer ${key}` }) };
    },
    stop: () => app.server.stop(),
    /** Stops gracefully, unless it has stopped already, and starts again on the same data. */
    async restart() {
      await app.stop();
      app.server = await start();
    },
  };
  return app;
}

export type App = Awaited<ReturnType<typeof startApp>>;
export type Client = Awaited<ReturnType<App['workspace']>>;
