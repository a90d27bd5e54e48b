import { createHmac } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import Stripe from 'stripe';
import { expect, it } from 'vitest';
import { rotateVaultKey } from '@/lib/operations/rotate-vault-key';
import { refusal, useApp } from '../api/suite';
import { pair } from '../cluster/pair';
import { describeOnBothDatabases, describeOnPostgresql } from '../support/database';
import { ask, flow, node, set } from '../support/flows';
import { until } from '../support/until';
import { firedBy, openChannel } from './channels';

const JSON_TYPE = { 'content-type': 'application/json' };
/** Parsed and written again, it would be other bytes. */
const SPACED = '{ "id" :  "evt_1",\n\t"name": "caf\\u00e9 \\/ é" }';
const KEY = 'whsec_c2lnbmluZyBrZXkgb2YgdGhlIHRlc3Q=';
const sign = (key, text, encoding = 'hex', hash = 'sha256') => createHmac(hash, key).update(text).digest(encoding);

const SENDERS = {
  github: (body) => ({ 'x-hub-signature-256': `sha256=${sign(KEY, body)}`, 'x-github-delivery': 'one' }),
  stripe: (payload, timestamp) => ({
    'stripe-signature': Stripe.webhooks.generateTestHeaderString({ payload, secret: KEY, timestamp }),
  }),
  slack: (body, time) => ({
    'x-slack-request-timestamp': `${time}`,
    'x-slack-signature': `v0=${sign(KEY, `v0:${time}:${body}`)}`,
  }),
  standard: (body, time) => ({
    'webhook-id': 'msg_1',
    'webhook-timestamp': `${time}`,
    'webhook-signature': `v1,b2xk v1,${sign('signing key of the test', `msg_1.${time}.${body}`, 'base64')}`,
  }),
  hmac: (body) => ({ 'x-signature': sign(KEY, body, 'base64'), 'idempotency-key': 'one' }),
};

describeOnBothDatabases('a webhook', (fresh) => {
  const suite = useApp(fresh);

  async function hook(
    config = {},
    nodes = [],
    file = firedBy('webhook', config, nodes, { name: `Hook ${Math.random()}` }),
  ) {
    const channel = await openChannel(suite.api, file);
    const send = (body, headers = {}, search = '', method = 'POST') =>
      fetch(`${suite.app.server.url}/hooks/${channel.publicId}${search}`, {
        method,
        body,
        headers,
        redirect: 'manual',
      });
    async function post(body = '{}', headers = { authorization: `Bearer ${channel.secret}` }, ...rest) {
      const answer = await send(body, { ...JSON_TYPE, ...headers }, ...rest);
      return { status: answer.status, body: JSON.parse((await answer.text()) || 'null') };
    }
    return { ...channel, send, post };
  }

  it('takes only its secret, and stores no credential and no identity that the sender claims', async () => {
    const { post, secret, inputs, log, view, alerts, id } = await hook({ unmasked: ['X-Page-Token'] });
    expect(await view()).toMatchObject({ health: 'unused' });
    for (const headers of [{}, { authorization: 'Bearer mrc_wrong' }]) {
      expect(await post('{}', headers)).toMatchObject(refusal(401, 'UNAUTHORIZED'));
    }
    expect(await view()).toMatchObject({ health: 'troubled', trouble: expect.stringContaining('secret') });
    expect(await alerts()).toMatchObject([{ link: expect.stringContaining(id) }]);

    const claims = { sessionId: 'theirs', user_context: { admin: true } };
    const headers = {
      ...{ cookie: 'a=hunter2', 'x-api-key': 'hunter2', authorization: 'Basic hunter2', 'x-page-token': 'next' },
      'x-original-uri': `/hooks/x?secret=${secret}&access_token=hunter2`,
    };
    const search = `?secret=${secret}&api_key=hunter2&author=Ann&tag=a&tag=b&sessionId=theirs`;
    const { body } = await post(JSON.stringify(claims), headers, search);
    const [input, ...others] = await inputs(1);
    expect(others).toEqual([]);
    expect(input).toMatchObject({ body: claims, user_context: null, sessionId: expect.stringMatching(/^session_/) });
    expect(input.query).toMatchObject({ secret: '[secret]', author: 'Ann', tag: ['a', 'b'] });
    expect(input.headers).toMatchObject({ 'x-page-token': 'next', 'content-type': 'application/json' });
    expect(JSON.stringify(input)).not.toMatch(new RegExp(`hunter2|${secret}`));
    expect((await log()).map(({ outcome, run }) => run?.id ?? outcome)).toEqual([body.id, 'refused', 'refused']);
    expect(await view()).toMatchObject({ health: 'healthy' });

    const renewed = await suite.api.ok('POST', `/channels/${id}/secret`);
    expect((await post()).status).toBe(401);
    expect((await post('{}', { 'x-millrace-secret': renewed.secret })).status).toBe(200);
  });

  it.each(Object.keys(SENDERS))(
    'verifies a %s signature over the bytes as sent, and runs a repeat once',
    async (proof) => {
      await suite.api.ok('PUT', '/credentials/SIGNING', { type: 'secret', value: KEY });
      const { post, inputs, log } = await hook({ proof, credential: 'SIGNING' });
      const now = Math.floor(Date.now() / 1000);
      const headers = SENDERS[proof](SPACED, now);
      expect(await post(JSON.stringify(JSON.parse(SPACED)), headers)).toMatchObject(refusal(401, 'UNAUTHORIZED'));
      expect(await post(SPACED, {})).toMatchObject(refusal(401, 'UNAUTHORIZED'));
      if (SENDERS[proof].length > 1) expect((await post(SPACED, SENDERS[proof](SPACED, now - 400))).status).toBe(401);

      const answers = await Promise.all([post(SPACED, headers), post(SPACED, headers), post(SPACED, headers)]);
      expect(answers).toEqual(Array(3).fill({ status: 200, body: answers[0].body }));
      expect(await inputs(1)).toMatchObject([{ raw: SPACED, body: { name: 'café / é' } }]);
      expect((await log()).filter(({ outcome }) => outcome === 'repeated')).toHaveLength(2);

      if (proof !== 'slack') return;
      const challenge = '{"type":"url_verification","challenge":"abc"}';
      expect(await post(challenge, SENDERS.slack(challenge, now))).toEqual({ status: 200, body: { challenge: 'abc' } });
      expect(await inputs(1)).toHaveLength(1);
    },
  );

  it('gives one run for each value at a path, and never takes two rounded ids for one', async () => {
    const { post, runs } = await hook({ proof: 'none', uniqueBy: 'body.order.id' });
    for (const id of [1, 1, 2, '9007199254740993', '9007199254740992']) await post(`{"order":{"id":${id}}}`);
    await post('{}');
    expect(await runs()).toHaveLength(5);
  });

  it('takes a PATCH from a page of another site', async () => {
    const { send, secret } = await hook({ method: 'PATCH' });
    const asked = await send(undefined, { 'access-control-request-headers': 'authorization' }, '', 'OPTIONS');
    expect([asked.status, asked.headers.get('access-control-allow-headers')]).toEqual([204, 'authorization']);
    const answer = await send('a', { authorization: `Bearer ${secret}` }, '', 'PATCH');
    expect([answer.status, answer.headers.get('access-control-allow-origin')]).toEqual([200, '*']);
  });

  it('takes a document as a file even if its bytes are text', async () => {
    const { send, inputs } = await hook({ proof: 'none' });
    await send('%PDF-1.4', { 'content-type': 'application/pdf' });
    const sheet = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';
    await send(Buffer.alloc(5 * 2 ** 20), { 'content-type': sheet });
    expect(await inputs(2)).toMatchObject([
      { attachment: { mediaType: 'application/pdf' }, raw: '%PDF-1.4' },
      { attachment: { mediaType: sheet }, raw: { bytes: 5 * 2 ** 20 } },
    ]);
  });

  it('reads forms, files, text and bytes', async () => {
    const { send, inputs } = await hook({ proof: 'none' });
    const form = new FormData();
    form.set('note', 'é');
    form.set('scan', new Blob(['pages']), 'scan.txt');
    const bytes = Uint8Array.of(0xff, 0, 0xfe);
    for (const body of [new URLSearchParams('a=1&a=2&__proto__=x'), form, '<a/>', bytes]) await send(body);
    const [fields, multipart, text, binary] = await inputs(4);
    expect(fields).toMatchObject({ body: { a: ['1', '2'] }, raw: 'a=1&a=2&__proto__=x' });
    expect(multipart).toMatchObject({
      body: { note: 'é', scan: { name: 'scan.txt', bytes: 5 } },
      attachment: { bytes: 5 },
    });
    expect(await (await suite.api.send('GET', `/files/${multipart.raw.id}`)).text()).toMatch(/^--.*"note".*pages/s);
    expect(text).toMatchObject({ body: '<a/>', raw: '<a/>' });
    const stored = await suite.api.send('GET', `/files/${binary.attachment.id}`);
    expect(new Uint8Array(await stored.arrayBuffer())).toEqual(bytes);
  });

  it('refuses what is too large, malformed or too frequent, and starts no run for it', async () => {
    const { post, send, runs, change, log } = await hook();
    expect(await post(`"${'x'.repeat(5 * 2 ** 20)}"`)).toMatchObject(refusal(413, 'BODY_TOO_LARGE'));
    expect(await post('{"a":')).toMatchObject(refusal(400, 'INVALID_JSON'));
    expect(await post('['.repeat(5000))).toMatchObject(refusal(400, 'NESTING_TOO_DEEP'));
    expect((await send(undefined, {}, '', 'GET')).status).toBe(405);
    expect(await runs()).toEqual([]);

    await change({ perMinute: 3 });
    await Promise.all(Array.from({ length: 60 }, () => post('{}', {})));
    const flood = await Promise.all(Array.from({ length: 10 }, () => post()));
    expect(flood.map(({ status }) => status).sort()).toEqual([200, 200, 200, ...Array(7).fill(429)]);
    expect(Number((await send('{}')).headers.get('retry-after'))).toBeGreaterThan(0);
    expect(await runs()).toHaveLength(3);
    expect(await log()).toHaveLength(53);
  });

  it('has a daily cap, and tells the sender nothing of why it is unavailable', async () => {
    const { post, id, view, runs } = await hook();
    expect((await suite.api.ok('GET', `/caps/${id}`)).usd).toBeGreaterThan(0);
    await suite.api.ok('PUT', `/caps/${id}`, { usd: 0, tokens: 0 });
    const error = { code: 'CHANNEL_UNAVAILABLE', message: 'This is not available right now. Try again later.' };
    expect(await post()).toEqual({ status: 503, body: { error } });
    expect(await view()).toMatchObject({ health: 'failing', trouble: expect.stringContaining('daily cap') });
    expect(await runs()).toEqual([]);
    await suite.api.ok('PUT', `/caps/${id}`, { usd: 5, tokens: 1000 });
    await until(async () => (await post()).status === 200, 'the cap to lift');
    expect(await view()).toMatchObject({ health: 'healthy' });
  });

  it('answers from Respond while the run goes on, the same for a repeat, and never with a page that can script', async () => {
    const headers = { 'Content-Type': '{{ begin.query.type }}', 'X-Order': '7' };
    const { send, runs } = await hook({ proof: 'none' }, [
      node('pause', 'wait', { seconds: 0.05 }),
      node('reply', 'respond', { status: 201, headers, body: '<script>{{ sys.runId }}</script>' }),
      ask('later'),
    ]);
    const page = await send('', { 'idempotency-key': 'one' }, '?type=text/html');
    const [run] = await runs();
    expect(await suite.api.settled(run)).toMatchObject({ status: 'waiting' });
    expect([page.status, page.headers.get('x-order'), await page.text()]).toEqual([
      201,
      '7',
      `<script>${run.id}</script>`,
    ]);
    expect(page.headers.get('content-security-policy')).toMatch(/^sandbox; default-src 'none'/);
    expect(await (await send('', { 'idempotency-key': 'one' })).text()).toContain(run.id);
    for (const type of ['text/javascript', 'text/plain;a=b,text/javascript']) {
      expect((await send('', {}, `?type=${type}`)).headers.get('content-type')).toBe('text/plain; charset=utf-8');
    }

    const failed = await send('', {}, '?type=a%0d%0aSet-Cookie:x');
    expect([failed.status, await failed.json()]).toEqual([
      500,
      { error: { code: 'RUN_FAILED', message: 'The workflow stopped before it could answer.' } },
    ]);
    const cookie = firedBy('webhook', {}, [node('reply', 'respond', { body: '', headers: { 'Set-Cookie': 'a=b' } })]);
    await expect(suite.api.publish(cookie)).rejects.toThrow(/cannot set the header/);
  });

  it('gives nothing of a run that passes its Respond by', async () => {
    const secrets = set('inner', { status: 200, headers: {}, body: 'internal' });
    const nodes = [node('check', 'condition', { when: 'false' }), node('reply', 'respond', { body: 1 }), secrets];
    const file = flow(nodes, 'begin>check check.true>reply check.false>inner');
    file.nodes[0] = node('begin', 'webhook');
    expect(await (await hook({}, [], file)).post()).toEqual({ status: 200, body: { id: expect.any(String) } });
  });

  it('keeps its address through publishing, renaming, rollback, archiving and its switch', async () => {
    const { post, republish, workflowId, change, inputOf } = await hook();
    const status = async () => (await post()).status;
    const { versionId } = await republish({ ...flow([], ''), nodes: [node('renamed', 'webhook')] });
    expect(await inputOf((await post('7')).body)).toMatchObject({ body: 7 });
    await republish(flow([], ''));
    expect(await status()).toBe(404);
    await suite.api.ok('POST', `/versions/${versionId}/make-live`);
    expect(await status()).toBe(200);
    await suite.api.ok('DELETE', `/workflows/${workflowId}`);
    expect(await status()).toBe(404);
    await suite.api.ok('POST', `/workflows/${workflowId}/restore`);
    await change({ enabled: false });
    expect(await post()).toMatchObject(refusal(403, 'CHANNEL_OFF'));
    await change({ enabled: true });
    expect(await status()).toBe(200);
  });

  it('keeps its secret when the vault key is rotated and the session key is new, as after a restore', async () => {
    const { post } = await hook();
    const { settings, database } = suite.app.server.platform;
    await rotateVaultKey(settings, database.sql);
    rmSync(join(settings.dataDir, 'session.key'));
    await suite.app.restart();
    expect((await post()).status).toBe(200);
  });

  it('shares a workflow with other triggers, of which only the one that fired runs', async () => {
    const { api } = suite;
    const nodes = [
      ...[node('hook', 'webhook'), node('sample', 'inject', { value: { topic: 'injected' } })],
      ...[set('shape', { from: 'hook' }), ask('wait'), set('both', { v: '{{ begin.body?.topic ?? topic }}' })],
    ];
    const edges = 'hook>shape shape>wait begin>wait sample>wait wait.approved>both';
    const { post, workflowId } = await hook({}, [], flow(nodes, edges, { variables: [{ name: 'topic' }] }));
    const test = (body) => api.ok('POST', `/workflows/${workflowId}/test-runs?wait=25`, body);
    const runs = [
      (await post('{"topic":"hooked"}')).body,
      await api.run(workflowId, { topic: 'called' }),
      await test({ entry: 'sample' }),
    ];
    await suite.app.restart();
    const ends = [];
    for (const run of runs) ends.push((await api.decide(await api.settled(run), 'approve')).output.v);
    expect(ends).toEqual(['hooked', 'called', 'injected']);
    expect((await api.steps(runs[0])).map((step) => step.node)).toEqual(['hook', 'shape', 'wait', 'both']);

    const again = await api.ok('POST', `/runs/${runs[0].id}/reruns?wait=25`, { from: 'both' });
    expect(again.output).toEqual({ v: 'hooked' });
    await expect(test({ entry: 'shape' })).rejects.toThrow(/no trigger/);
  });

  it('needs no Start to be run by API, as a test or by another workflow', async () => {
    const { workflowId } = await hook({}, [set('echo', { v: '{{ begin.body }}' })]);
    const caller = firedBy('start', {}, [node('call', 'call-workflow', { workflow: workflowId, input: { body: 2 } })]);
    expect((await suite.api.run(workflowId, { body: 1 })).output).toEqual({ v: 1 });
    expect((await suite.api.runOnce(caller)).output).toEqual({ v: 2 });
    const test = await suite.api.ok('POST', `/workflows/${workflowId}/test-runs?wait=25`);
    expect(test.output).toEqual({ v: { example: 'value' } });
  });
});

describeOnPostgresql('a webhook on two servers', (fresh) => {
  it('gives both the answer of one run, whose Respond ran on the other', async () => {
    const { here, first, second } = await pair(fresh);
    const nodes = [node('pause', 'wait', { seconds: 0.3 }), node('reply', 'respond', { body: '{{ sys.runId }}' })];
    const { publicId, secret, runs } = await openChannel(here, firedBy('webhook', {}, nodes));
    const request = { method: 'POST', headers: { authorization: `Bearer ${secret}`, 'idempotency-key': 'one' } };
    const answers = await Promise.all(
      [first, second].map(async ({ server }) => (await fetch(`${server.url}/hooks/${publicId}`, request)).text()),
    );
    expect((await runs()).flatMap(({ id }) => [id, id])).toEqual(answers);
  });
});
