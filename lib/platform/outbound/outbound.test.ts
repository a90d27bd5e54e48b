import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { UnansweredError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { serve } from '@/tests/support/loopback';
import { createOutbound, guardedFetch, type OutboundRequest, readBody, retryAfterMs } from '.';

function guard(allowHosts: { host: string; port?: number }[] = [{ host: '127.0.0.1' }]) {
  const outbound = createOutbound({ allowHosts });
  onTestFinished(() => outbound.close());
  async function call(url: string, rest: Partial<OutboundRequest> = {}) {
    const response = await outbound.request({ url, timeoutMs: 20_000, ...rest });
    return { ...response, text: String(await readBody(response.body)) };
  }
  const failure = (url: string, rest?: Partial<OutboundRequest>) =>
    call(url, rest).then(expect.fail as never, (e) => e);
  return { outbound, call, failure };
}

const hello = () => serve((_, response) => response.end('hello'));
const redirecting = (status: number, location: string) =>
  serve(({ url }, response) => (url === '/' ? response.writeHead(status, { location }).end() : response.end('there')));

describe('addresses', () => {
  it.each(['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '0177.0.0.1', '[::ffff:127.0.0.1]'])(
    'refuses an unlisted loopback server, written as %s, before connecting',
    async (host) => {
      const { port, server } = await hello();
      let connections = 0;
      server.on('connection', () => connections++);
      const error = await guard([]).failure(`http://${host}:${port}/?token=hush`, { modelCall: true });
      expect(error).toMatchObject({ code: 'HOST_NOT_ALLOWED', transient: false });
      expect(error.message).toContain('MILLRACE_ALLOW_HOSTS');
      expect(error.message).not.toContain('hush');
      expect(connections).toBe(0);
    },
  );

  it('reaches a name whose address is listed', async () => {
    const { port } = await hello();
    expect((await guard([{ host: '127.0.0.1', port }]).call(`http://localhost:${port}`)).text).toBe('hello');
  });

  it('checks where a redirect leads', async () => {
    const unlisted = await hello();
    const { url, port } = await redirecting(302, unlisted.url);
    expect((await guard([{ host: '127.0.0.1', port }]).failure(url)).code).toBe('HOST_NOT_ALLOWED');
    expect(unlisted.calls).toEqual([]);
  });

  it.each(['ftp://127.0.0.1', 'no scheme', ''])('refuses the URL "%s"', async (url) => {
    expect((await guard().failure(url)).code).toBe('INVALID_URL');
  });
});

describe('redirects', () => {
  it("keeps the caller's headers on the same origin, and sends none to another", async () => {
    const other = await hello();
    const [near, far] = [await redirecting(307, '/next'), await redirecting(307, other.url)];
    await guard().call(near.url, { headers: { 'X-Key': 'hush' } });
    await guard().call(far.url.replace('//', '//me:p%40ss@'), { headers: { 'X-Key': 'hush' } });
    expect(near.calls[1]?.headers['x-key']).toBe('hush');
    expect(far.calls[0]?.headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`);
    expect(Object.keys(other.calls[0]?.headers ?? {}).sort()).toEqual(['connection', 'host', 'user-agent']);
  });

  it.each([301, 307, 308])('hands back a %i to a write, and sends nothing more', async (status) => {
    const { url, calls } = await redirecting(status, '/next');
    expect((await guard().call(url, { method: 'POST', body: 'x' })).status).toBe(status);
    expect(calls).toHaveLength(1);
  });

  it.each([302, 303])('fetches the result that a %i to a POST points at', async (status) => {
    const { url, calls } = await redirecting(status, '/next');
    expect((await guard().call(url, { method: 'POST', body: 'x' })).text).toBe('there');
    expect(calls[1]).toMatchObject({ method: 'GET', text: '' });
  });

  it('does not call a write unsent because the page after it is down', async () => {
    const gone = await hello();
    const { url } = await redirecting(303, gone.url);
    await gone.stop();
    expect(await guard().failure(url, { method: 'POST' })).toBeInstanceOf(UnansweredError);
  });

  it('gives up on a loop', async () => {
    const { url, calls } = await redirecting(302, '/');
    expect((await guard().failure(url)).code).toBe('TOO_MANY_REDIRECTS');
    expect(calls).toHaveLength(LIMITS.redirects + 1);
  });
});

describe('failures', () => {
  it('knows that a refused connection sent nothing', async () => {
    const { url, stop } = await hello();
    await stop();
    const error = await guard().failure(url, { method: 'POST' });
    expect(error).toMatchObject({ code: 'CONNECTION_FAILED', transient: true });
    expect(error).not.toBeInstanceOf(UnansweredError);
  });

  const cut = (headers: object) => (response: ServerResponse) =>
    response.writeHead(200, { ...headers }).write(gzipSync('part').subarray(0, 12), () => response.destroy());

  it.each([
    ['a reset', 'CONNECTION_LOST', (response: ServerResponse) => response.destroy()],
    ['a cut body', 'CONNECTION_LOST', cut({})],
    ['a cut compressed body', 'CONNECTION_LOST', cut({ 'content-encoding': 'gzip' })],
    ['silence', 'TIMEOUT', () => {}],
    ['a body that never ends', 'TIMEOUT', (response: ServerResponse) => response.write('part')],
  ])('reports %s as unanswered, and does not send again', async (_, code, misbehave) => {
    const { url, calls } = await serve((_, response) => misbehave(response));
    const error = await guard().failure(url, { method: 'PUT', timeoutMs: code === 'TIMEOUT' ? 1000 : 20_000 });
    expect(error).toBeInstanceOf(UnansweredError);
    expect(error.code).toBe(code);
    expect(calls).toHaveLength(1);
  });

  it("stops with the signal's reason", async () => {
    const [controller, reason] = [new AbortController(), new Error('Cancelled')];
    const { url } = await serve(() => controller.abort(reason));
    expect(await guard().failure(url, { signal: controller.signal })).toBe(reason);
  });

  it('refuses a line break in a header, without quoting the value', async () => {
    const { url, calls } = await hello();
    const error = await guard().failure(url, { headers: { 'X-Note': 'hush\r\nX-Other: 1' } });
    expect([error.code, error.message.includes('hush'), calls]).toEqual(['INVALID_HEADER', false, []]);
  });
});

describe('bodies', () => {
  const encoded = (encoding: string, content: Buffer) =>
    serve((_, response) => response.writeHead(200, { 'content-encoding': encoding }).end(content));

  it('decompresses, and says so when it cannot', async () => {
    const { call, failure } = guard();
    expect((await call((await encoded('gzip', gzipSync('hello'))).url)).text).toBe('hello');
    expect((await call((await encoded('br', brotliCompressSync('hello'))).url)).text).toBe('hello');
    expect((await call((await encoded('gzip', Buffer.alloc(0))).url, { method: 'HEAD' })).text).toBe('');
    expect((await failure((await encoded('gzip', Buffer.from('plain text'))).url)).code).toBe('INVALID_RESPONSE');
  });

  it.each(['identity', 'gzip'])('refuses an answer past the limit in %s encoding', async (encoding) => {
    const content = Buffer.alloc(LIMITS.responseBytes + 1);
    const { url } = await encoded(encoding, encoding === 'gzip' ? gzipSync(content) : content);
    expect(await guard().failure(url)).toMatchObject({ code: 'RESPONSE_TOO_LARGE', transient: false });
  });

  it('reads a large answer whole', async () => {
    const { url } = await serve((_, response) => response.end('x'.repeat(5_000_000)));
    expect((await guard().call(url)).text.length).toBe(5_000_000);
  });
});

it('has hundreds of calls to one origin in flight at once, and reuses their connections', async () => {
  const held: ServerResponse[] = [];
  const { url, server } = await serve((_, response) => {
    if (held.push(response) === 300) for (const one of held.splice(0)) one.end();
  });
  let connections = 0;
  server.on('connection', () => connections++);
  const { call } = guard();
  for (const _ of [1, 2]) {
    await Promise.all(Array.from({ length: 300 }, () => call(url)));
    // A connection is free again on the next turn of the event loop.
    await setImmediate();
  }
  expect(connections).toBeLessThan(600);
});

it('offers a fetch behind the same guard', async () => {
  const { url } = await serve(({ text }, response) => response.end(text));
  const post = (allowHosts?: []) =>
    guardedFetch(guard(allowHosts).outbound, { timeoutMs: 20_000 })(url, {
      method: 'POST',
      body: new URLSearchParams({ a: '1' }),
    });
  expect(await (await post()).text()).toBe('a=1');
  await expect(post([])).rejects.toMatchObject({ code: 'HOST_NOT_ALLOWED' });
});

it('hangs up when the body of a fetch is cancelled', async () => {
  let closed: Promise<unknown> | undefined;
  const { url } = await serve((_, response) => {
    closed = once(response, 'close');
    response.write('part');
  });
  const { body } = await guardedFetch(guard().outbound, { timeoutMs: 60_000 })(url);
  await body?.cancel();
  await expect(closed).resolves.toEqual([]);
});

it('reads Retry-After as seconds or as a date', () => {
  expect(retryAfterMs({ 'retry-after': '7' })).toBe(7000);
  expect(retryAfterMs({ 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' })).toBe(0);
  expect(retryAfterMs({})).toBeUndefined();
});
