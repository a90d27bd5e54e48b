import { expect, it } from 'vitest';
import { createPacing } from '@/lib/services/pacing';
import { useApp } from '../api/suite';
import { agent, callsOnce } from '../support/agent';
import { until } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { line, node, withModel } from '../support/flows';
import { errorOf, outputOf, service } from '../support/scenario';
import { hostOf } from './provider';

const calling = ({ url }, config) => line([node('call', 'http', { url, ...config })]);
const slowDown = (seconds) => ({ status: 429, headers: { 'retry-after': String(seconds) } });

describeOnBothDatabases('an HTTP Request', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  it('sends stored files and fields as multipart, and takes no value for a file', async () => {
    const [shop, { api }] = [await service(), suite];
    const file = await api.upload('żółw.csv', 'a,b\n1,2', 'text/csv');
    const config = {
      method: 'POST',
      bodyType: 'multipart',
      headers: { 'Content-Type': 'multipart/form-data' },
      body: { tags: ['a', 'b'], note: '{{ $json.file }}' },
      files: [{ name: 'sheet', file: '{{ $json.file }}' }],
    };
    outputOf(await api.runOnce(calling(shop, config), { file }));
    const [{ text, headers }] = shop.calls;
    const form = await new Response(text, { headers: { 'content-type': headers['content-type'] } }).formData();
    expect([form.getAll('tags'), JSON.parse(form.get('note'))]).toEqual([['a', 'b'], file]);
    const sheet = form.get('sheet');
    expect([sheet.name, sheet.type, await sheet.text()]).toEqual(['żółw.csv', 'text/csv', 'a,b\n1,2']);
  });

  it('shares its rate limit between runs, and a write that waits for its turn can be cancelled unsent', async () => {
    const [shop, api, other] = [await service(), await suite.app.workspace(), await suite.app.workspace()];
    const workflow = calling(shop, { method: 'POST', rateLimit: { requests: 1, seconds: 300 } });
    const id = await api.publish(workflow);
    outputOf(await api.run(id));
    const waiting = await api.begin(id);
    outputOf(await other.runOnce(workflow));
    await api.ok('POST', `/runs/${waiting.id}/cancel`);
    expect((await api.settled(waiting)).status).toBe('cancelled');
    expect(shop.calls).toHaveLength(2);
  });

  it.each(['GET', 'POST'])('hands a waiting %s over when the server stops, and sends it once', async (method) => {
    const [shop, { api, app }] = [await service(), suite];
    const id = await api.publish(calling(shop, { method, rateLimit: { requests: 1, seconds: 300 } }));
    outputOf(await api.run(id));
    const waiting = await api.begin(id);
    await until(async () => (await api.steps(waiting)).length === 2, 'the step to wait');
    await app.server.platform.database.sql.transact([{ sql: 'DELETE FROM "Tally"', params: [] }]);
    // A run that had outlasted the grace would keep its lease, and would not end within this wait.
    await app.restart();
    outputOf(await api.ok('GET', `/runs/${waiting.id}?wait=5`));
    expect(shop.calls).toHaveLength(2);
  });

  it('gives turns at least a gap apart', async () => {
    const pacing = createPacing('ws_paced', suite.app.server.platform.database.sql);
    const began = Date.now();
    await Promise.all([1, 2, 3, 4].map(() => pacing.turn('example.com', 30, new AbortController().signal)));
    expect(Date.now() - began).toBeGreaterThanOrEqual(90);
  });

  it.each(['GET', 'POST'])('waits out a Retry-After, and sends a %s again', async (method) => {
    const times = [];
    const shop = await service((_, count) => times.push(Date.now()) && (count < 3 ? slowDown(0.05) : {}));
    outputOf(await suite.api.runOnce(calling(shop, { method, rateLimit: { requests: 1000 } })));
    expect(times.slice(1).map((time, index) => time - times[index] >= 50)).toEqual([true, true]);
  });

  it('fails at once when a service asks for a long pause, and asks it nothing meanwhile', async () => {
    const shop = await service(() => slowDown(3600));
    const id = await suite.api.publish(calling(shop, { rateLimit: {} }));
    expect(errorOf(await suite.api.run(id)).code).toBe('HTTP_ERROR');
    expect(errorOf(await suite.api.run(id))).toMatchObject({ code: 'RATE_LIMITED', message: new RegExp(hostOf(shop)) });
    expect(shop.calls).toHaveLength(1);
  });

  it("works as an agent's tool, with a credential, pages and a rate limit", async () => {
    const pages = [{ body: ['a'], headers: { link: '</2>; rel=next' } }, slowDown(0), { body: ['b'] }];
    const [shop, model] = [await service((_, count) => pages[count - 1]), await callsOnce(['orders', { of: 'x y' }])];
    await suite.api.ok('PUT', '/credentials/SHOP', { type: 'bearer', value: 'shop-token', hosts: [shop.url] });
    const config = {
      url: `${shop.url}/?of={{ $json.of }}`,
      credential: 'SHOP',
      pagination: {},
      rateLimit: { requests: 1000 },
    };
    const tools = [{ type: 'node', name: 'orders', nodeType: 'http', config }];
    expect(outputOf(await suite.api.runOnce(withModel(agent({ tools }), model.config))).reply).toContain('["a","b"]');
    expect(shop.calls.map(({ url, headers }) => `${url} ${headers.authorization}`)).toEqual(
      ['/?of=x%20y', '/2', '/2'].map((url) => `${url} Bearer shop-token`),
    );
    expect(JSON.stringify(model.requests)).not.toContain('shop-token');
  });

  it('has a write that waits to be sent again on record as unsent, so that a crash leaves no doubt', async () => {
    const [shop, { api, app }] = [await service(() => slowDown(200)), suite];
    const run = await api.begin(await api.publish(calling(shop, { method: 'POST', rateLimit: {} })));
    await until(() => shop.calls.length === 1, 'the first request');
    const stored = async () => (await app.server.services.workspace(api.id).runs.history(run.id)).history;
    await until(async () => (await stored()).records.get('call').inDoubt === false, 'the refusal on record');
    await api.ok('POST', `/runs/${run.id}/cancel`);
    expect([(await api.settled(run)).status, shop.calls.length]).toEqual(['cancelled', 1]);
  });
});
