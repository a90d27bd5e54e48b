import { expect, it } from 'vitest';
import { UnansweredError } from '@/lib/errors';
import { fakeStep } from '@/tests/support/fake-step';
import { sendJson, serve } from '@/tests/support/loopback';
import { http } from './definition';
import { runHttp } from './run';

async function sent(config: object) {
  const { url, calls } = await serve((_, response) => response.end());
  await fakeStep().run(runHttp, { method: 'POST', url, ...config });
  return calls[0];
}

async function bodyFrom(type: string | undefined, content: string | Buffer, step = fakeStep()) {
  const { url } = await serve((_, response) =>
    response.writeHead(200, type ? { 'content-type': type } : {}).end(content),
  );
  return (await step.run(runHttp, { url: `${url}/files/report.pdf?x=1` })).body;
}

it.each([
  [{ body: { a: [1] } }, 'application/json', '{"a":[1]}'],
  [{ body: '{"a": 1}', method: 'delete' }, 'application/json', '{"a": 1}'],
  [{ body: { q: 'a&b', n: [1, 2] }, bodyType: 'form' }, 'application/x-www-form-urlencoded', 'q=a%26b&n=1&n=2'],
  [{ body: 'żółw', bodyType: 'text' }, 'text/plain; charset=utf-8', 'żółw'],
  [{ body: '<a/>', bodyType: 'text', headers: { 'Content-Type': 'text/xml' } }, 'text/xml', '<a/>'],
  [{ body: { a: 1 }, method: 'GET' }, undefined, ''],
  [{}, undefined, ''],
])('sends %j as %s', async (config, type, text) => {
  const call = await sent(config);
  expect([call?.headers['content-type'], call?.text]).toEqual([type, text]);
});

it('refuses JSON text that is not JSON', async () => {
  await expect(sent({ body: '{a:1}' })).rejects.toMatchObject({ code: 'INVALID_PARAMETER' });
});

it("sends the step's idempotency key when asked to, unless the author has one", async () => {
  const keyOf = async (config: object) => (await sent(config))?.headers['idempotency-key'];
  expect(await keyOf({})).toBeUndefined();
  expect(await keyOf({ idempotent: true })).toBe('key-of-this-step');
  expect(await keyOf({ idempotent: true, headers: { 'Idempotency-Key': 'mine' } })).toBe('mine');
});

it('is a read, a write or an idempotent write', () => {
  const effect = (config: object) => http.effectOf?.(http.config.parse({ url: 'x', ...config }));
  const configs = [{}, { method: 'OPTIONS' }, { method: 'PUT' }, { method: 'POST', idempotent: true }];
  expect(configs.map(effect)).toEqual(['read', 'read', 'write', 'idempotent']);
});

it('shows the method and the host on its card, and nothing that may be secret', () => {
  expect(http.essentials?.({ method: 'post', url: 'https://me:pw@api.example.com/a?key=1' })).toBe(
    'POST api.example.com',
  );
});

it('parses JSON and keeps every digit of a 64-bit id', async () => {
  const text = '{"id": 9007199254740993, "n": 1.5, "s": "\\" 12345678901234567890", "f": 0.12345678901234567}';
  const exact = { ...JSON.parse(text), id: '9007199254740993' };
  expect(await bodyFrom('application/vnd.api+json', text)).toEqual(exact);
  expect(await bodyFrom('application/json', 'Not JSON')).toBe('Not JSON');
});

it('decodes text by its charset', async () => {
  expect(await bodyFrom('text/plain; charset=ISO-8859-2', Buffer.from([0xbf, 0xf3, 0xb3, 0x77]))).toBe('żółw');
  expect(await bodyFrom('text/csv; charset="windows-1252"', Buffer.from([0x80, 0x35]))).toBe('€5');
  expect(await bodyFrom(undefined, 'żółw')).toBe('żółw');
});

it('saves anything else as a file', async () => {
  const [step, content] = [fakeStep(), Buffer.from([0x25, 0xff, 0x00])];
  const file = { id: 'file_0', name: 'report.pdf', mediaType: 'application/pdf', bytes: 3 };
  expect(await bodyFrom('application/pdf', content, step)).toEqual(file);
  expect(step.saved.get('file_0')).toEqual(content);
});

it.each([
  [400, false],
  [404, false],
  [408, true],
  [429, true],
  [503, true],
])('fails on a %i, which can heal: %s', async (status, transient) => {
  const { url } = await serve((_, response) => sendJson(response, { why: 'No' }, status, { 'retry-after': '3' }));
  const failure = { code: 'HTTP_ERROR', transient, retryAfterMs: 3000, message: expect.stringContaining('"No"') };
  await expect(fakeStep().run(runHttp, { url })).rejects.toMatchObject(failure);
});

it('does not offer to repeat a write because the page after it fails', async () => {
  const { url } = await serve(({ method }, response) =>
    response.writeHead(method === 'POST' ? 303 : 503, { location: '/done' }).end(),
  );
  await expect(fakeStep().run(runHttp, { method: 'POST', url })).rejects.toBeInstanceOf(UnansweredError);
});

it('masks a secret before it cuts the excerpt', async () => {
  const secret = 'tok-0123456789abcdef';
  const { url } = await serve((_, response) =>
    response.writeHead(401).end(`${'x'.repeat(290)}${secret}${'y'.repeat(99)}`),
  );
  await expect(fakeStep({ secret }).run(runHttp, { url })).rejects.toThrow(/x\[secret\]yy…$/);
});

it.each([
  [`attachment; filename="r.pdf"; filename*=UTF-8''%C5%BC%C3%B3%C5%82w.pdf`, 'żółw.pdf'],
  [`attachment; filename="${Buffer.from('żółw; 2.pdf').toString('latin1')}"`, 'żółw; 2.pdf'],
  ['attachment; filename="../up.pdf"', 'up.pdf'],
  ['attachment;; filename', 'Q1 report.pdf'],
])('names a download that comes as %s', async (disposition, name) => {
  const headers = { 'content-type': 'application/pdf', 'content-disposition': disposition };
  const { url } = await serve((_, response) => response.writeHead(200, headers).end(Buffer.from('%PDF')));
  expect((await fakeStep().run(runHttp, { url: `${url}/Q1%20report.pdf` })).body).toMatchObject({ name });
});

it('rounds no long id in a body that it turns the pages of', async () => {
  const { url, calls } = await serve((_, response) => sendJson(response, []));
  const pagination = { by: 'page', parameter: 'page', in: 'body' };
  await fakeStep().run(runHttp, { url, method: 'POST', body: '{"id": 9007199254740993}', pagination });
  expect(calls[0]?.text).toContain('9007199254740993');
});
