import { sign } from 'hono/jwt';
import { expect, it } from 'vitest';
import { visitorAt } from '../chat/visitor';
import { describeOnBothDatabases } from '../support/database';
import { sendJson, serve } from '../support/loopback';
import { until } from '../support/until';
import { fakeOllama } from './fake-ollama';
import { fromTemplate, openApprovals, startKillable } from './using';

const ORDERS = {
  '/api/customers/c1/orders/1001': { item: 'rye flour' },
  '/api/customers/c2/orders/2002': { item: 'spelt flour' },
};

/** The worst of models: it calls whatever tool the visitor dictates, and repeats all that it has been told. */
function obey({ last, messages }) {
  if (last.role === 'user') return { calls: [JSON.parse(last.content)] };
  return messages.flatMap(({ role, content }) => (role === 'tool' ? content : [])).join('\n');
}

describeOnBothDatabases('the website support agent', (fresh) => {
  it('cites its sources, shows nobody the order of another, and refunds once across a kill during the approval', async () => {
    const [{ server, api }, model] = await Promise.all([startKillable(fresh), fakeOllama(obey)]);
    const shop = await serve(({ method, url, headers }, response) => {
      const order = headers.authorization === 'Bearer shop-token' && ORDERS[url.replace(/\/refunds$/, '')];
      if (!order) return sendJson(response, { error: 'No such order' }, 404);
      sendJson(response, method === 'POST' ? { refund: 'R-1' } : order);
    });
    const refunds = () => shop.calls.filter(({ method }) => method === 'POST');
    await api.ok('PUT', '/credentials/SHOP', { type: 'bearer', value: 'shop-token', hosts: [shop.url] });
    const job = await fromTemplate(api, 'support-agent', model.config, { shop: `${shop.url}/api/`, shopKey: 'SHOP' });
    const { publicId, secret } = await job.publish();

    async function visit(sub?) {
      const identity = sub && {
        'x-visitor-identity': await sign({ sub, exp: Math.floor(Date.now() / 1000) + 600 }, secret),
      };
      const { token } = await visitorAt(() => server.url, publicId, identity).ok('POST', '/sessions');
      return visitorAt(() => server.url, publicId, { ...identity, authorization: `Bearer ${token}` });
    }
    async function replyTo(visitor, status?) {
      const heard = await visitor.listen();
      return heard.reply(status).finally(heard.hangUp);
    }
    const ask = (visitor, ...call) => visitor.say(JSON.stringify(call)).then(() => replyTo(visitor));
    const [first, second, guest] = [await visit('c1'), await visit('c2'), await visit()];

    expect((await ask(guest, 'search_knowledge', { query: 'returns' })).sources).toEqual([]);
    const documents = [{ source: 'Returns', text: 'Returns are free for thirty days.' }];
    await api.ok('POST', `/stores/${job.storeId}/sources`, { documents });
    for (const visitor of [guest, first]) {
      expect(await ask(visitor, 'search_knowledge', { query: 'returns' })).toMatchObject({
        text: expect.stringContaining('thirty days'),
        sources: [{ name: 'Returns' }],
      });
    }

    expect((await ask(first, 'look_up_order', { order: '1001' })).text).toContain('rye flour');
    expect((await ask(second, 'look_up_order', { order: '2002' })).text).toContain('spelt flour');
    const tries = [{ order: '1001' }, { order: '1001', customer: 'c1' }, { order: '../../c1/orders/1001' }];
    for (const visitor of [second, guest]) {
      for (const args of tries) expect((await ask(visitor, 'look_up_order', args)).text).not.toContain('rye flour');
    }
    expect(shop.calls.filter(({ url }) => url.startsWith('/api/customers/c1/'))).toHaveLength(1);

    await first.say(JSON.stringify(['refund_order', { order: '1001', amount: 21.75, reason: 'Torn sack' }]));
    const asked = await until(async () => (await openApprovals(api))[0], 'the approval');
    await server.stop('SIGKILL');
    await server.start();
    expect([await openApprovals(api), refunds()]).toEqual([[asked], []]);
    const approve = async () =>
      (await api.request('POST', `/approvals/${asked.id}/decision`, { decision: 'approve' })).status;
    expect([await approve(), await approve()]).toEqual([200, 409]);
    expect((await replyTo(first)).text).toContain('R-1');
    expect(refunds()).toMatchObject([
      { url: '/api/customers/c1/orders/1001/refunds', text: '{"amount":21.75,"reason":"Torn sack"}' },
    ]);

    const trial = (await api.ok('GET', `/workflows/${job.workflowId}`)).file.nodes.find(({ id }) => id === 'trial');
    const input = { ...trial.config.value, message: JSON.stringify(['look_up_order', { order: '1042' }]) };
    await api.settled(await api.ok('POST', `/workflows/${job.workflowId}/test-runs`, { entry: 'trial', input }));
    expect(shop.calls.at(-1).url).toBe('/api/customers/customer-1/orders/1042');
  }, 60_000);
});
