import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { until } from '../support/app';
import { describeOnSqlite } from '../support/database';
import { saying } from './samples';
import { refusal, useApp } from './suite';

const FORM = { 'content-type': 'multipart/form-data; boundary=edge' };
const FILE_PART = '--edge\r\nContent-Disposition: form-data; name="file"; filename="a.bin"\r\n\r\n';

describeOnSqlite('bad input', (fresh) => {
  const suite = useApp(fresh);
  const create = (body: unknown, headers = {}) => suite.api.request('POST', '/workflows', body, headers);
  const staged = () => readdirSync(join(suite.env.MILLRACE_DATA_DIR, 'files/.staging'));

  function open(path: string, headers = {}) {
    const authorization = `Bearer ${suite.api.apiKey}`;
    const sending = request(`${suite.app.server.url}/api/v1${path}`, {
      method: 'POST',
      headers: { authorization, ...headers },
    });
    return sending.on('error', () => {});
  }

  /** Sends chunks until the server answers. */
  function sendEndlessly(path: string, start: string, headers = {}) {
    const sending = open(path, headers);
    const chunk = Buffer.alloc(1 << 20, 'x');
    sending.on('drain', () => sending.write(chunk));
    sending.write(start);
    sending.write(chunk);
    return new Promise((resolve) =>
      sending.on('response', async (answer) => {
        resolve({ status: answer.statusCode, body: await json(answer) });
        sending.destroy();
      }),
    );
  }

  it('reads JSON whatever the Content-Type, also after a byte order mark', async () => {
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    expect((await create(`\uFEFF${JSON.stringify(saying('Hi'))}`, headers)).status).toBe(201);
  });

  it('says where JSON is malformed, and does not quote it', async () => {
    expect(await create('{"format": 1,}')).toMatchObject(
      refusal(400, 'INVALID_JSON', { message: expect.stringContaining('position 13') }),
    );
    expect(JSON.stringify(await create('{"value": hunter2}'))).not.toContain('hunter2');
    expect(await create(Buffer.from('{"name":"\xe9"}', 'latin1'))).toMatchObject(refusal(400, 'INVALID_JSON'));
  });

  it.each([
    ['format', undefined],
    ['nodes[0].id', { ...saying('Hi'), nodes: [{ id: '1st', type: 'start' }] }],
    ['colour', { ...saying('Hi'), colour: 'red' }],
    ['budgetUsd', '{"budgetUsd": 1e999}'],
  ])('names the field %s', async (field, body) => {
    expect(await create(body)).toMatchObject(refusal(400, 'INVALID_REQUEST', { field }));
  });

  it('refuses deep nesting', async () => {
    const deep = `{"format":1,"nodes":${'['.repeat(200_000)}${']'.repeat(200_000)}}`;
    expect(await create(deep)).toMatchObject(
      refusal(400, 'NESTING_TOO_DEEP', { message: expect.stringContaining('at character 119') }),
    );
  });

  it('does not count brackets in text as nesting', async () => {
    expect((await create(saying(`\\"${'['.repeat(200)}\\`, '['.repeat(200)))).status).toBe(201);
  });

  it('refuses an oversized body, with a stated length or without', async () => {
    expect(await create('x'.repeat(LIMITS.workflowBytes + 1))).toMatchObject(refusal(413, 'BODY_TOO_LARGE'));
    expect(await sendEndlessly('/keys', '{"name":"')).toMatchObject(refusal(413, 'BODY_TOO_LARGE'));
  });

  it('refuses an oversized file and keeps none of it', async () => {
    expect(await sendEndlessly('/files', FILE_PART, FORM)).toMatchObject({ status: 413 });
    expect(staged()).toEqual([]);
  });

  it('tells a client that reads only after it has sent all of an oversized file', async () => {
    const { hostname, port } = new URL(suite.app.server.url);
    const body = Buffer.alloc(2 * LIMITS.fileBytes);
    const socket = connect(Number(port), hostname).pause();
    socket.write(`POST /api/v1/files HTTP/1.1\r\nhost: ${hostname}\r\ncontent-length: ${body.length}\r\n`);
    socket.write(`authorization: Bearer ${suite.api.apiKey}\r\n\r\n`);
    socket.write(body, () => socket.resume());
    const [answer] = await once(socket, 'data').finally(() => socket.destroy());
    expect(String(answer)).toMatch(/^HTTP\/1.1 413/);
  });

  it.each([
    ['is no form', '{}', {}],
    ['has no file', '--edge--\r\n', FORM],
    ['has its file in another field', `${FILE_PART.replace('"file"', '"other"')}a\r\n--edge--\r\n`, FORM],
    ['ends within its file', `${FILE_PART}half`, FORM],
  ])('refuses an upload that %s', async (_, body, headers) => {
    expect(await suite.api.request('POST', '/files', body, headers)).toMatchObject(
      refusal(400, 'INVALID_REQUEST', { field: 'file' }),
    );
  });

  it('keeps nothing of an upload whose sender hangs up', async () => {
    const sending = open('/files', FORM);
    sending.write(`${FILE_PART}half`);
    await until(() => staged().length === 1, 'the upload to begin');
    sending.destroy();
    await until(() => staged().length === 0, 'the partial file to go');
  });

  it('answers an unknown route in JSON', async () => {
    expect(await suite.api.request('PATCH', '/workflows')).toMatchObject(refusal(404, 'NOT_FOUND'));
  });
});
