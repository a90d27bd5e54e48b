import { fakeCompletions } from '../support/fake-completions';
import { until } from '../support/until';

/** Fifteen tokens a call make $0.015. */
const price = { inputUsdPerMillion: 1000, outputUsdPerMillion: 1000 };

export const priced = ({ config }, more = {}) => ({ ...config, price, ...more });

/** It says what `reply` makes of the last message. */
export const modelThat = (reply) =>
  fakeCompletions(async ({ messages, model }) => ({ say: await reply(messages.at(-1).content, model) }));

export async function draftWith(api, file, cases) {
  const { id } = await api.ok('POST', '/workflows', file);
  for (const [index, added] of cases.entries())
    await api.ok('POST', `/workflows/${id}/test-cases`, { name: `Case ${index + 1}`, ...added });
  return id;
}

export async function ended(api, { id }) {
  const trial = await until(async () => {
    const current = await api.ok('GET', `/trials/${id}`);
    return current.status !== 'running' && current;
  }, 'the trial to end');
  const { items } = await api.ok('GET', `/trials/${id}/results`);
  return { ...trial, results: items, reasons: items.map(({ reasons }) => reasons) };
}

export const tried = async (api, id, body = {}) => ended(api, await api.ok('POST', `/workflows/${id}/trials`, body));
export const replayed = async (api, id, body = {}) =>
  ended(api, await api.ok('POST', `/workflows/${id}/replays`, body));

export const addSheet = async (api, id, text) =>
  api.request('POST', `/workflows/${id}/test-cases/sheets`, { file: (await api.upload('cases.csv', text)).id });
