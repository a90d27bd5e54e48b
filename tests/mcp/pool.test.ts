import { expect, onTestFinished, test, vi } from 'vitest';
import { createMcpPool } from '@/lib/ai/mcp';
import { LIMITS } from '@/lib/limits';
import { createOutbound } from '@/lib/platform/outbound';
import { until } from '../support/app';
import { latch } from '../support/scenario';
import { oldServer, saying } from './servers';

function client() {
  const outbound = createOutbound({ allowHosts: [{ host: '127.0.0.1' }] });
  const pool = createMcpPool(() => ({ outbound, mcpCommands: async () => [] }));
  onTestFinished(() => pool.close().then(() => outbound.close()));
  return (server: object, timeoutMs = 20_000) =>
    pool.forWorkspace('w').callTool(server, 't', {}, { timeoutMs, signal: new AbortController().signal, mask: String });
}

test('a session that nobody uses is ended after a minute', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const { url, sessions } = await oldServer();
  await client()({ url });
  expect(sessions.size).toBe(1);
  vi.advanceTimersByTime(60_000);
  await until(() => sessions.size === 0, 'the session to end');
});

test('a call that finds no room in time is refused unsent, and cuts nobody off', async () => {
  const held = latch();
  const { url, received } = await oldServer({ 'tools/call': () => held.then(() => saying('done')) });
  const call = client();
  const busy = Array.from({ length: LIMITS.mcpSessionsPerWorkspace }, (_, n) => call({ url, bearer: `user-${n}` }));
  await until(() => received('tools/call').length === busy.length, 'the calls');
  await expect(call({ url }, 100)).rejects.toMatchObject({ code: 'MCP_BUSY', transient: true });
  held.open();
  expect((await Promise.all(busy)).map(({ text }) => text)).toEqual(busy.map(() => 'done'));
});

test('a bearer that cannot be a header is refused, and not quoted', async () => {
  const { url, calls } = await oldServer();
  const error = await client()({ url, bearer: 'hush\nmore' }).catch((error) => error);
  expect([error.code, error.message.includes('hush'), calls]).toEqual(['INVALID_HEADER', false, []]);
});
