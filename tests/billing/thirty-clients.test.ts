import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { planInput } from '@/lib/services/plans/schema';
import { startApp } from '../support/app';
import { client } from '../support/client';
import { describeOnBothDatabases } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { ask, flow, node } from '../support/flows';
import { ServerProcess } from '../support/server-process';
import { OFFERED, offerOf, PRICE } from './agency';
import { fakeStripe } from './fake-stripe';

const RUNS = 2;
const termsOf = (index) => ({
  includedRuns: 1,
  runPriceMicros: 12_345 * (index % 3),
  markupBasisPoints: 1750 * (index % 4),
});

/** Each run waits between its two calls, which is when the server is killed. */
function twoCalls(name) {
  const call = (id) => node(id, 'ai-prompt', { prompt: name });
  const nodes = [call('first'), ask('pause'), call('second'), node('llm', 'ai-model', OFFERED)];
  return flow(nodes, 'begin>first first>pause pause.approved>second llm>first@model llm>second@model');
}

describeOnBothDatabases('an agency with thirty clients', (fresh) => {
  it("has statements and invoices that equal the provider's record, across a kill -9 between calls", async () => {
    const record = [];
    const model = await fakeCompletions(({ messages }) => {
      const usage = { prompt_tokens: 10_007 * (record.length + 1), completion_tokens: 13 * record.length + 1 };
      record.push({ name: messages.at(-1).content, ...usage });
      return { usage };
    });
    const stripe = await fakeStripe();
    const settings = { ...(await fresh()), ...stripe.env, MILLRACE_LOG_LEVEL: 'info' };
    const server = new ServerProcess(settings, join(settings.MILLRACE_DATA_DIR, '../server.log'));
    onTestFinished(() => server.stop().then(stripe.stop));

    const app = await startApp({ ...settings, MILLRACE_LOG_LEVEL: 'error' });
    const { offers, billing } = app.server.services;
    await offers.put('house', offerOf(model));
    const clients = [];
    for (let index = 0; index < 30; index++) {
      const name = `Client ${index}`;
      const { id, apiKey, publish, ok } = await app.workspace(name);
      await billing.plans.assign(id, (await billing.plans.create(planInput.parse({ name, ...termsOf(index) }))).id);
      stripe.pay((await ok('POST', '/billing/checkout')).url);
      const api = client(() => server.url, { authorization: `Bearer ${apiKey}` });
      clients.push({ id, name, api, workflow: await publish(twoCalls(name)), ...termsOf(index) });
    }
    await app.stop();

    await server.start();
    const started = clients.flatMap(({ api, workflow }) =>
      Array.from({ length: RUNS }, async () => ({ api, run: await api.run(workflow) })),
    );
    const runs = await Promise.all(started);
    await Promise.all(clients.map(({ api }) => api.ok('POST', '/billing/sync')));
    await server.stop('SIGKILL');
    await server.start();
    await Promise.all(runs.map(({ api, run }) => api.decide(run, 'approve')));
    await Promise.all(clients.map(({ api }) => api.ok('POST', '/billing/sync')));

    expect(record).toHaveLength(30 * RUNS * 2);
    const nanosOf = (call) =>
      (call.prompt_tokens * PRICE.inputUsdPerMillion + call.completion_tokens * PRICE.outputUsdPerMillion) * 1000;
    for (const { id, name, api, runPriceMicros, markupBasisPoints } of clients) {
      const costs = record.filter((call) => call.name === name).map(nanosOf);
      const modelNanos = costs.reduce((sum, cost) => sum + cost);
      const exact = modelNanos * (10_000 + markupBasisPoints) + (RUNS - 1) * runPriceMicros * 1e7;
      const totalCents = Math.round(exact / 1e11);
      expect(await api.ok('GET', '/billing/statement')).toMatchObject({ runs: RUNS, modelNanos, totalCents });
      const { items } = await api.ok('GET', '/billing/calls');
      expect(items.map(({ costNanos }) => costNanos).sort()).toEqual(costs.sort());
      expect(stripe.upcoming(id)).toBe(totalCents);
    }
  }, 90_000);
});
