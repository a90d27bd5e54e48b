// What a recorded folder holds, and the means to use it afterwards.
import { fakeEmbedder } from '../knowledge/fake-embedder';
import { newStore } from '../knowledge/stores';
import type { App } from '../support/app';
import { fakeCompletions } from '../support/fake-completions';
import { ask, flow, line, node, set } from '../support/flows';
import { signIn } from '../support/people';

export const ACCOUNT = { name: 'Owner', email: 'owner@example.com', password: 'a password for the sample' };
export const SHOP_KEY = 'the-key-of-the-sample-shop';
export const POLICY = 'Refunds are paid within 30 days. Größe zählt nicht.';

/** A paid call, a question, and then a write to wherever the answer says. */
const refunding = (model) =>
  flow(
    [
      node('draft', 'ai-prompt', { prompt: 'Write to {{ $json.customer }}' }),
      node('llm', 'ai-model', { ...model, price: { inputUsdPerMillion: 2, outputUsdPerMillion: 8 } }),
      ask('approve', { prompt: 'Send "{{ draft.reply }}"?', fields: [{ name: 'url', type: 'text' }] }),
      node('send', 'http', {
        method: 'POST',
        url: '{{ approve.values.url }}',
        credential: 'SHOP',
        bodyType: 'json',
        body: { text: '{{ draft.reply }}', signed: '${variable.TEAM}' },
      }),
    ],
    'begin>draft llm>draft@model draft>approve approve.approved>send',
    { name: 'Refund' },
  );

/** Gives what the API says of all that it made, by path. */
export async function fill(app: App) {
  await app.as().ok('POST', '/setup', { ...ACCOUNT, token: app.server.services.accounts.setupToken });
  const api = await signIn(app, ACCOUNT);
  const { key: apiKey } = await api.ok('POST', '/keys', { name: 'Sample' });
  await api.ok('PUT', '/credentials/SHOP', { type: 'bearer', value: SHOP_KEY, hosts: ['*'] });
  await api.ok('PUT', '/variables/TEAM', { type: 'text', value: 'Support' });

  const doubler = await api.publish(line([set('a', { n: '{{ $json.n }}' })], { name: 'Doubler' }));
  const first = await api.run(doubler, { n: 1 });
  await api.ok('PUT', `/workflows/${doubler}`, line([set('a', { n: '{{ $json.n * 2 }}' })], { name: 'Doubler' }));
  await api.ok('POST', `/workflows/${doubler}/publish`);
  const second = await api.run(doubler, { n: 1 });

  const refund = await api.publish(refunding((await fakeCompletions(() => ({ say: 'Sorry.' }))).config));
  const waiting = await api.run(refund, { customer: 'order 17' });
  await api.ok('PUT', '/variables/TEAM', { type: 'text', value: 'Sales' });

  const store = await newStore(api, (await fakeEmbedder({ dimensions: 8 })).config, 'Policies');
  await store.insert([
    { source: 'refunds', text: POLICY },
    { source: 'shipping', text: 'Parcels leave on Mondays.' },
  ]);
  const [source] = (await api.ok('GET', `${store.path}/sources`)).items;
  const file = await api.upload('policy.txt', POLICY, 'text/plain');

  const today = new Date().toISOString().slice(0, 10);
  const paths = [
    ...['/workflows', '/credentials', '/variables', '/variables/TEAM/revisions', '/members', '/approvals', '/runs'],
    ...[doubler, refund].flatMap((id) => [`/workflows/${id}`, `/workflows/${id}/versions`]),
    ...[first, second, waiting].flatMap(({ id, versionId }) => [
      `/runs/${id}`,
      `/runs/${id}/steps`,
      `/versions/${versionId}`,
    ]),
    ...[store.path, `${store.path}/sources`, `/sources/${source.id}/chunks`],
    ...[`/usage/calls?to=${today}`, `/usage/report?to=${today}`],
  ];
  const answers = Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await api.ok('GET', path)])));
  // This alone changes with the hour.
  delete answers[`/usage/report?to=${today}`].forecast;
  return { apiKey, doubler, waiting: waiting.id, file: file.id, answers };
}
