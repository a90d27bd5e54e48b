import { setTimeout as sleep } from 'node:timers/promises';
import { scriptedModel } from '../support/agent';
import { flow, node, withModel } from '../support/flows';

/** A token costs a millionth of a dollar. */
export const price = { inputUsdPerMillion: 1, outputUsdPerMillion: 1 };

export const prompt = (id = 'ask', config = {}, rest?) => node(id, 'ai-prompt', { prompt: 'Hi', ...config }, rest);
export const asking = (model, name = 'Flow') => withModel(prompt(), model, { name });

/** Uses every token that it is allowed, and keeps the provider's own tally. With tools, it calls the first. */
export async function greedyModel(before = (_request) => sleep(3)) {
  const tally = { tokens: 0, prompts: [] };
  const model = await scriptedModel(async (request) => {
    const { tools, messages, max_tokens } = request;
    tally.prompts.push(messages.at(-1).content);
    if (tools) {
      tally.tokens += 15;
      const { role, content } = messages.at(-1);
      return role === 'tool' ? { say: content } : { calls: [[tools[0].function.name, {}]] };
    }
    tally.tokens += 50 + max_tokens;
    await before(request);
    return { say: `Re: ${messages.at(-1).content}`, usage: { prompt_tokens: 50, completion_tokens: max_tokens } };
  });
  return Object.assign(tally, { config: { ...model.config, maxTokens: 200, price } });
}

/** One call for each row, under every policy that lets a run go on after an error. */
export const forgivingLoop = (model, rows = 20) =>
  flow(
    [
      node('each', 'for-each', { items: [...Array(rows).keys()], concurrency: 6, onItemError: 'continue' }),
      prompt('ask', { prompt: 'row {{ $json }}' }, { parent: 'each', onError: { then: 'stand-in', standIn: {} } }),
      node('llm', 'ai-model', model),
    ],
    'begin>each llm>ask@model',
  );

export const rowsOf = (app, sql, params = []) => app.server.platform.database.sql.query(sql, params);
