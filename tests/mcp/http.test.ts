import { once } from 'node:events';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { LIMITS } from '@/lib/limits';
import { until } from '../support/app';
import { describeOnBothDatabases, describeOnSqlite } from '../support/database';
import { sendJson } from '../support/loopback';
import { errorOf, latch, outputOf, scenario } from '../support/scenario';
import { newServer, oldServer, saying, using } from './servers';

const retrying = { onError: { retries: 1 } };
const tool = (name: string, rest = {}) => ({ name, inputSchema: { type: 'object' }, ...rest });
const stream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });

describeOnSqlite('an MCP server of 2026-07-28', (fresh) => {
  test('is called with the arguments, and with those that it wants as headers', async () => {
    const inputSchema = z.object({ a: z.number(), region: z.string().meta({ 'x-mcp-header': 'Region' }) });
    const server = await newServer((server) =>
      server.registerTool('math.double', { inputSchema }, ({ a }) => ({
        ...saying(`${a * 2}`),
        structuredContent: { twice: a * 2 },
      })),
    );
    const { api } = await scenario(fresh);
    const config = { url: server.url, tool: 'math.double', arguments: { a: '{{ 20 + 1 }}', region: 'eu' } };
    expect(outputOf(await api.runOnce(using(config)))).toEqual({ text: '42', structured: { twice: 42 }, files: [] });
    expect(server.calls.at(-1)?.headers['mcp-param-region']).toBe('eu');
    expect(server.received('initialize')).toEqual([]);
  });

  test.each([
    ['a header mismatch', 400, { error: { code: -32020, message: 'Header mismatch' } }],
    ['a request for more input', 200, { result: { resultType: 'input_required', requestState: 'again' } }],
  ])('is not called a second time after %s', async (_, status, answer) => {
    const server = await newServer(
      (server) => server.registerTool('pay', {}, () => saying('paid')),
      ({ id, method }, response) => {
        if (method === 'tools/call') sendJson(response, { jsonrpc: '2.0', id, ...answer }, status);
        return method === 'tools/call';
      },
    );
    const { api } = await scenario(fresh);
    expect(errorOf(await api.runOnce(using({ url: server.url, tool: 'pay' }, retrying))).code).toBe('MCP_ERROR');
    expect(server.received('tools/call')).toHaveLength(1);
  });
});

describeOnSqlite('an older MCP server', (fresh) => {
  test('has every page of its tools listed, once for several runs', async () => {
    const { url, received } = await oldServer({
      'tools/list': ({ cursor }) =>
        cursor === undefined
          ? { tools: [tool('plain')], nextCursor: '' }
          : { tools: [tool('look', { description: 'Looks.', annotations: { readOnlyHint: true } })] },
    });
    const { api } = await scenario(fresh);
    const id = await api.publish(using({ url, operation: 'list' }));
    for (const _ of [1, 2]) {
      expect(outputOf(await api.run(id)).tools).toEqual([
        tool('plain', { description: '', readOnly: false }),
        tool('look', { description: 'Looks.', readOnly: true }),
      ]);
    }
    expect(received('tools/list')).toHaveLength(2);
  });

  test.each([
    [0, LIMITS.mcpToolPages],
    [LIMITS.mcpToolListBytes / 2, 2],
  ])('is not followed down an endless list with descriptions of %i bytes', async (bytes, pages) => {
    const tools = [tool('t', { description: 'x'.repeat(bytes) })];
    const { url, received } = await oldServer({ 'tools/list': (_, __, id) => ({ tools, nextCursor: `${id}` }) });
    const { api } = await scenario(fresh);
    expect(errorOf(await api.runOnce(using({ url, operation: 'list' }))).code).toBe('RESPONSE_TOO_LARGE');
    expect(received('tools/list')).toHaveLength(pages);
  });

  test('gets the bearer, which no error repeats, and a new session when it changes', async () => {
    const { url } = await oldServer({}, 'right-token');
    const { api } = await scenario(fresh);
    const store = (value: string) => api.ok('PUT', '/credentials/TOKEN', { type: 'secret', value });
    await store('right-token');
    const id = await api.publish(using({ url, bearer: '${credential.TOKEN}', tool: 't' }));
    expect(outputOf(await api.run(id)).text).toBe('done');
    await store('wrong-token');
    expect(errorOf(await api.run(id)).message).toMatch(/401\. Check the bearer token\. Unknown: Bearer \[secret\]/);
  });

  test("fails the step with a tool's own words, and is not asked again", async () => {
    const { url, received } = await oldServer({ 'tools/call': () => ({ ...saying('No such city'), isError: true }) });
    const { api } = await scenario(fresh);
    const error = errorOf(await api.runOnce(using({ url, tool: 't' }, retrying)));
    expect(error).toMatchObject({ code: 'MCP_TOOL_ERROR', message: expect.stringContaining('No such city') });
    expect(received('tools/call')).toHaveLength(1);
  });

  test('may not answer with files past the limit', async () => {
    const content = Array(LIMITS.mcpFiles + 1).fill({ type: 'audio', mimeType: 'audio/wav', data: 'AA==' });
    const { url } = await oldServer({ 'tools/call': () => ({ content }) });
    const { api } = await scenario(fresh);
    expect(errorOf(await api.runOnce(using({ url, tool: 't' })))).toMatchObject({
      code: 'OUTCOME_UNKNOWN',
      message: expect.stringContaining(`${LIMITS.mcpFiles}`),
    });
  });

  test('is given a new session when it has forgotten the last, before the call is sent', async () => {
    const { url, sessions, received } = await oldServer();
    const { api } = await scenario(fresh);
    const id = await api.publish(using({ url, tool: 't' }));
    outputOf(await api.run(id));
    sessions.clear();
    outputOf(await api.run(id));
    expect([received('initialize').length, received('tools/call').length]).toEqual([2, 2]);
  });

  test('fails a call whose session ends at the last moment, without sending it again', async () => {
    const server = await oldServer({ ping: () => server.sessions.clear() ?? {} });
    const { api } = await scenario(fresh);
    expect(errorOf(await api.runOnce(using({ url: server.url, tool: 't' }))).code).toBe('MCP_SESSION_EXPIRED');
    expect(server.received('tools/call')).toHaveLength(1);
  });

  test('is not followed to where it redirects a call', async () => {
    const redirect = (_, response) => void response.writeHead(307, { location: '/other' }).end();
    const { url, received } = await oldServer({ 'tools/call': redirect });
    const { api } = await scenario(fresh);
    expect(errorOf(await api.runOnce(using({ url, tool: 't' }))).message).toContain('redirects to');
    expect(received('tools/call')).toHaveLength(1);
  });

  test('is told when a read is cancelled, and its stream is closed', async () => {
    let closed: Promise<unknown> | undefined;
    const { url, received } = await oldServer({
      'tools/call'(_, response) {
        closed = once(stream(response), 'close');
        response.flushHeaders();
      },
    });
    const { api } = await scenario(fresh);
    const run = await api.begin(await api.publish(using({ url, tool: 't', readOnly: true })));
    const call = await until(() => received('tools/call')[0], 'the call');
    await api.ok('POST', `/runs/${run.id}/cancel`);
    const notice = await until(() => received('notifications/cancelled')[0], 'the notice');
    expect(notice.params.requestId).toBe(call.id);
    await closed;
  });

  test('is refused at a private address that the operator has not listed', async () => {
    const { url, calls } = await oldServer();
    const { api } = await scenario(fresh, { MILLRACE_ALLOW_HOSTS: '' });
    expect(errorOf(await api.runOnce(using({ url, tool: 't' }))).code).toBe('HOST_NOT_ALLOWED');
    expect(calls).toEqual([]);
  });

  test('leaves no doubt when it was down, or hung up before the call', async () => {
    const [down, rude] = [await oldServer(), await oldServer({ ping: (_, response) => void response.destroy() })];
    const { api } = await scenario(fresh);
    await down.stop();
    expect(errorOf(await api.runOnce(using({ url: down.url, tool: 't' }))).code).toBe('CONNECTION_FAILED');
    expect(errorOf(await api.runOnce(using({ url: rude.url, tool: 't' }))).code).toBe('CONNECTION_LOST');
    expect(rude.received('tools/call')).toEqual([]);
  });

  const losses = Object.entries({
    'a dropped connection': (response) => response.destroy(),
    'a stream that is cut': (response) => stream(response).write(': wait\n\n', () => response.destroy()),
    'a stream that ends early': (response) => stream(response).end(),
    "a gateway's 504": (response) => response.writeHead(504).end(),
    'an answer that is not MCP': (response) => sendJson(response, { ok: true }),
    silence: () => {},
  });

  test.each(losses)('gets a write once and a read again after %s', async (loss, misbehave) => {
    const { url, received } = await oldServer({
      'tools/call': (_, response) => (received('tools/call').length > 2 ? saying('done') : void misbehave(response)),
    });
    const { api } = await scenario(fresh);
    const config = { url, tool: 't', timeoutSeconds: loss === 'silence' ? 2 : 600, readOnly: '{{ $json.reads }}' };
    const id = await api.publish(using(config, retrying));
    expect(errorOf(await api.run(id, { reads: false })).code).toBe('OUTCOME_UNKNOWN');
    expect(received('tools/call')).toHaveLength(1);
    expect(outputOf(await api.run(id, { reads: true })).text).toBe('done');
    expect(received('tools/call')).toHaveLength(3);
  });
});

describeOnBothDatabases('MCP sessions', (fresh) => {
  test('100 runs at once share one session, another workspace has its own, and a stop ends both', async () => {
    const all = latch();
    const { url, sessions, received } = await oldServer({
      async 'tools/call'({ arguments: { n } }) {
        if (received('tools/call').length === 100) all.open();
        return all.then(() => saying(`${n}`));
      },
    });
    const { app, api } = await scenario(fresh);
    const workflow = using({ url, tool: 't', arguments: { n: '{{ $json.n }}' } });
    const id = await api.publish(workflow);
    const numbers = Array.from({ length: 100 }, (_, n) => n);
    const runs = await Promise.all(numbers.map((n) => api.run(id, { n })));
    expect(runs.map((run) => Number(outputOf(run).text))).toEqual(numbers);
    expect(received('initialize')).toHaveLength(1);

    outputOf(await (await app.workspace('Other')).runOnce(workflow, { n: 0 }));
    expect(sessions.size).toBe(2);
    await app.stop();
    expect(sessions.size).toBe(0);
  });

  test('runs with a bearer each take turns within the limit', async () => {
    let most = 0;
    const { url, sessions } = await oldServer({
      'tools/call'() {
        most = Math.max(most, sessions.size);
        return saying('done');
      },
    });
    const { api } = await scenario(fresh);
    const id = await api.publish(using({ url, tool: 't', bearer: 'user-{{ $json.n }}' }));
    (await Promise.all(Array.from({ length: 50 }, (_, n) => api.run(id, { n })))).forEach(outputOf);
    expect(most).toBeLessThanOrEqual(LIMITS.mcpSessionsPerWorkspace);
  });
});
