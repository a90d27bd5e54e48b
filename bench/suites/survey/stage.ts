import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Pool } from 'undici';
import { startProduct } from '@/bench/product';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { findChromium } from '@/lib/platform/chromium';
import { client } from '@/tests/support/client';
import { onPath } from '@/tests/support/on-path';
import type { Answer } from './case';
import { startOutside } from './outside';

const ACCOUNT = { email: 'survey@example.com', password: 'a long enough password' };

const findPrograms = () => ({
  chromium: findChromium(undefined, process.env.PATH)?.path,
  mailpit: onPath('mailpit'),
  dovecot: onPath('dovecot'),
  postgresql: process.env.BENCH_DATABASE_URL || process.env.MILLRACE_TEST_POSTGRES_URL,
});

export type Program = keyof ReturnType<typeof findPrograms>;
type Headers = Record<string, string>;

/** Makes the first account, and gives the cookie of its session. */
async function signIn(origin: string, log: string): Promise<string> {
  await client(() => origin).ok('POST', '/setup', { ...ACCOUNT, name: 'Survey', token: /#token=(\S+)/.exec(log)?.[1] });
  const cookieOf = ({ headers }: Response) =>
    headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; ');
  const form = await fetch(`${origin}/api/auth/csrf`);
  const body = new URLSearchParams({ ...ACCOUNT, ...(await form.json()) });
  const request = { method: 'POST', body, headers: { cookie: cookieOf(form) }, redirect: 'manual' } as const;
  return cookieOf(await fetch(`${origin}/api/auth/callback/credentials`, request));
}

/** The built server, the fakes around it, and a client that keeps what it has sent and received. */
export async function openStage() {
  const outside = await startOutside();
  const DATABASE_URL = process.env.BENCH_DATABASE_URL ?? '';
  const product = await startProduct('127.0.0.1', { DATABASE_URL, MILLRACE_PROXIES: '1' });
  const pool = new Pool(product.origin);
  const folder = mkdtempSync(join(tmpdir(), 'millrace-survey-'));
  const api = client(() => product.origin, { authorization: product.headers.authorization });
  const exchanged: [sent: string | Uint8Array, received: string][] = [];
  const endings: (() => unknown)[] = [];
  let session: Promise<string> | undefined;

  async function send(
    method: string,
    path: string,
    body: string | Uint8Array = '',
    headers: Headers = product.headers,
  ) {
    const answer = await pool.request({ method, path, headers, body: body || undefined });
    const text = await answer.body.text();
    if (answer.statusCode >= 300) throw new Error(`${path} answered ${answer.statusCode}: ${text.slice(0, 500)}`);
    exchanged.push([body, text]);
    return text;
  }

  const call = async (method: string, path: string, body?: unknown, headers?: Headers): Promise<Answer> =>
    JSON.parse((await send(method, `/api/v1${path}`, JSON.stringify(body), headers)) || 'null');

  return {
    ...{ product, outside, folder, api, exchanged, send, call, programs: findPrograms() },
    run: (id: string, input: unknown) => call('POST', `/workflows/${id}/runs?wait=60`, { input }),
    /** Gives the file's id. */
    upload: async (name: string, bytes: Uint8Array | string, type?: string): Promise<string> =>
      (await api.upload(name, bytes as BlobPart, type)).id,
    /** Publishes a workflow, and lifts the rate limit of its channel. */
    async channel(file: WorkflowFile) {
      const workflowId = await api.publish(file);
      const [{ id, publicId }] = (await api.ok('GET', `/workflows/${workflowId}/channels`)).items;
      await api.ok('PUT', `/channels/${id}`, { perMinute: 10_000_000 });
      return { workflowId, id, publicId };
    },
    /** The headers of a person who is signed in. */
    async person(): Promise<Headers> {
      session ??= signIn(product.origin, product.output());
      return { cookie: await session, 'content-type': 'application/json' };
    },
    /** For what a trial has started. */
    afterwards: (end: () => unknown) => void endings.push(end),
    async clear(): Promise<void> {
      for (const end of endings.splice(0)) await end();
    },
    async close(): Promise<void> {
      await pool.destroy();
      await product.stop();
      await outside.stop();
      rmSync(folder, { recursive: true });
    },
  };
}

export type Stage = Awaited<ReturnType<typeof openStage>>;
