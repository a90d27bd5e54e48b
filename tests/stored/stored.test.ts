// Each folder in formats/ is what some release stored. None is ever edited: a change must migrate it.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { fakeEmbedder } from '../knowledge/fake-embedder';
import { storeNode } from '../knowledge/stores';
import { startApp } from '../support/app';
import { describeOnBothDatabases, describeOnSqlite } from '../support/database';
import { sendJson, serve } from '../support/loopback';
import { signIn } from '../support/people';
import { layOut, readJson, writeAsText, writeJson } from './as-text';
import { ACCOUNT, fill, POLICY, SHOP_KEY } from './sample';

const FORMATS = join(import.meta.dirname, 'formats');

async function start(env) {
  const app = await startApp({ ...env, MILLRACE_ALLOW_HOSTS: '127.0.0.1' });
  onTestFinished(app.stop);
  return app;
}

async function expectToOpenWhole(folder, env) {
  await layOut(folder, env);
  const app = await start(env);
  const { apiKey, doubler, waiting, file, answers } = readJson(folder, 'sample.json');
  const owner = await signIn(app, ACCOUNT);
  for (const [path, answer] of Object.entries(answers)) expect(await owner.ok('GET', path), path).toMatchObject(answer);
  expect(await (await owner.send('GET', `/files/${file}`)).text()).toBe(POLICY);
  const search = { store: 'Policies', operation: 'query', query: POLICY, keywordWeight: 0 };
  const found = await owner.runOnce(storeNode((await fakeEmbedder({ dimensions: 8 })).config, search));
  expect(found.output.matches[0]).toMatchObject({ source: 'refunds', text: POLICY, score: expect.closeTo(1) });
  expect((await app.as({ authorization: `Bearer ${apiKey}` }).run(doubler, { n: 21 })).output).toEqual({ n: 42 });

  // The model of that day is gone, so the run can finish only with the reply that it had paid for.
  const shop = await serve((_, response) => sendJson(response, { refunded: true }));
  const run = await owner.decide({ id: waiting }, 'approve', { url: shop.url });
  expect(run).toMatchObject({
    status: 'succeeded',
    error: null,
    output: { body: { refunded: true } },
    usage: { totalTokens: 15 },
  });
  expect(shop.calls).toMatchObject([
    { headers: { authorization: `Bearer ${SHOP_KEY}` }, text: '{"text":"Sorry.","signed":"Support"}' },
  ]);
}

describeOnBothDatabases('a stored data folder', (fresh) => {
  it.each(readdirSync(FORMATS))('of format %s opens whole, and its waiting run finishes', async (format) =>
    expectToOpenWhole(join(FORMATS, format), await fresh()),
  );
});

describeOnSqlite('a data folder of today', (fresh) => {
  it('can be recorded as the next format, whose number MILLRACE_TEST_FORMAT gives', async () => {
    const env = await fresh();
    const format = process.env.MILLRACE_TEST_FORMAT;
    const folder = format ? join(FORMATS, format) : `${env.MILLRACE_DATA_DIR}-as-text`;
    const app = await start(env);
    const sample = await fill(app);
    await app.stop();
    writeAsText(env.MILLRACE_DATA_DIR, folder);
    writeJson(sample, folder, 'sample.json');
    await expectToOpenWhole(folder, await fresh());
  });
});
