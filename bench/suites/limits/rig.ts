import assert from 'node:assert/strict';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { request } from 'undici';
import type { startProduct } from '@/bench/product';
import type { WorkflowFile, WorkflowNode } from '@/lib/graph/workflow';
import { client } from '@/tests/support/client';
import { line, node, withModel } from '@/tests/support/flows';
import type { Workspace } from '@/tests/support/server-process';
import type { Handler } from './service';

type Product = Awaited<ReturnType<typeof startProduct>>;
type Config = WorkflowNode['config'];

export const OPERATOR = { name: 'Operator', email: 'operator@example.com', password: 'a long enough password' };

async function signIn(product: Product) {
  const token = /setup#token=([\w-]+)/.exec(product.output())?.[1];
  await client(() => product.origin).ok('POST', '/setup', { ...OPERATOR, token });
  const cookiesOf = ({ headers }: Response) =>
    headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; ');
  const first = await fetch(`${product.origin}/api/auth/csrf`);
  const body = new URLSearchParams({ ...OPERATOR, ...(await first.json()) });
  const sending = { method: 'POST', body, headers: { cookie: cookiesOf(first) }, redirect: 'manual' } as const;
  const cookie = cookiesOf(await fetch(`${product.origin}/api/auth/callback/credentials`, sending));
  return client(() => product.origin, { cookie });
}

let operator: ReturnType<typeof signIn> | undefined;

/** What a case works with: one workspace of the server, and a service for it to call. Each method throws on a refusal. */
export function rigUp(product: Product, workspace: Workspace, serve: (handle: Handler) => string) {
  // A form brings its own content type.
  const api = { ...workspace, ...client(() => product.origin, { authorization: workspace.headers.authorization }) };
  async function ended(run: { id: string }) {
    const { status, output, error } = await api.ok('GET', `/runs/${run.id}?wait=90`);
    assert(status === 'succeeded' || status === 'waiting', `${status}: ${error?.code} ${error?.message}`);
    return output;
  }
  const run = async (file: WorkflowFile, input?: unknown) => ended(await api.begin(await api.publish(file), input));
  const modelAt = (handle: Handler) => ({ provider: 'generic-url', baseUrl: serve(handle), model: 'fake' });

  return {
    api,
    product,
    serve,
    modelAt,
    ended,
    run,
    operator: () => (operator ??= signIn(product)),
    step: (type: string, config: Config, input?: unknown) => run(line([node('it', type, config)]), input),
    ask: (type: string, config: Config, handle: Handler, input?: unknown) =>
      run(withModel(node('it', type, config), modelAt(handle)), input),
    async channel(type: string, config: Config, nodes: WorkflowNode[] = []) {
      const workflowId = await api.publish({ ...line(nodes), nodes: [node('begin', type, config), ...nodes] });
      const [channel] = (await api.ok('GET', `/workflows/${workflowId}/channels`)).items;
      return channel as { id: string; publicId: string };
    },
    /** Writes rows that would take minutes to make through the API. The statement takes a count, then the workspace. */
    seed(statement: string, count: number) {
      const database = new Sqlite(join(product.settings.MILLRACE_DATA_DIR, 'millrace.db'), { fileMustExist: true });
      database.prepare(statement).run(count, api.id);
      database.close();
    },
    /** Without a body, and several times as fast as `fetch`. */
    async postPlainly(path: string) {
      const { statusCode, body } = await request(`${product.origin}/api/v1${path}`, {
        method: 'POST',
        headers: api.headers,
      });
      const said = await body.text();
      assert(statusCode < 300, said);
    },
    async post(path: string, body: BodyInit, headers = {}) {
      const answer = await fetch(product.origin + path, { method: 'POST', body, headers });
      const said = await answer.text();
      assert(answer.ok, `${answer.status}: ${said.replace(/<style.*<\/style>|<[^>]*>/gs, '')}`);
      return { status: answer.status, headers: answer.headers, said };
    },
  };
}

export type Rig = ReturnType<typeof rigUp>;

export function formOf(files: [name: string, content: BlobPart][]): FormData {
  const form = new FormData();
  for (const [name, content] of files) form.append('file', new Blob([content]), name);
  return form;
}

export function completion(content: string | null, tools: string[] = []) {
  const calls = tools.map((name, at) => ({ id: `call_${at}`, type: 'function', function: { name, arguments: '{}' } }));
  const message = { role: 'assistant', content, ...(calls.length > 0 && { tool_calls: calls }) };
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
  return { choices: [{ index: 0, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop', message }], usage };
}

/** Holds each caller until no other has come for a while, and counts the most that were there at once. */
export function crowd(quietMs = 500) {
  const waiting: (() => void)[] = [];
  let timer: NodeJS.Timeout | undefined;
  const seen = {
    most: 0,
    join: () =>
      new Promise<void>((leave) => {
        seen.most = Math.max(seen.most, waiting.push(leave));
        clearTimeout(timer);
        timer = setTimeout(() => {
          for (const one of waiting.splice(0)) one();
        }, quietMs);
      }),
  };
  return seen;
}
