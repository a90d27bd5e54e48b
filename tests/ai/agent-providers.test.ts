import { expect, onTestFinished, test } from 'vitest';
import { agent } from '../support/agent';
import { describeOnSqlite } from '../support/database';
import { fakeAnthropic } from '../support/fake-anthropic';
import { fakeOpenAi } from '../support/fake-openai';
import { withModel } from '../support/flows';
import { startOllama } from '../support/ollama';
import { describeWithProgram } from '../support/programs';
import { outputOf, readEvents, scenario } from '../support/scenario';

const parameters = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
const weather = {
  type: 'function',
  name: 'get_weather',
  description: 'Gives the weather',
  parameters,
  code: 'return `Fine in ${args.city}`;',
};

/** The restart makes the second model call from the journal alone, with the provider's signatures in it. */
async function approveAcrossRestart(fresh, model, decision) {
  const { api, app } = await scenario(fresh);
  const run = await api.runOnce(withModel(agent({ tools: [weather], approval: 'all' }), model));
  await app.restart();
  return outputOf(await api.decide(run, decision));
}

describeOnSqlite('the agent on each provider', (fresh) => {
  test.each([
    ['OpenAI', 'approve', fakeOpenAi],
    ['OpenAI', 'reject', fakeOpenAi],
    ['Anthropic', 'approve', fakeAnthropic],
    ['Anthropic', 'reject', fakeAnthropic],
  ])('a strict fake of %s takes its history after a decision to %s', async (_, decision, start) => {
    const { reply, toolCalls } = await approveAcrossRestart(fresh, (await start()).config, decision);
    expect([reply, toolCalls[0].status]).toEqual(['Sunny.', decision === 'approve' ? 'succeeded' : 'rejected']);
  });

  describeWithProgram('ollama', 'real Ollama', (program) => {
    test('it calls a tool and answers from the result, plainly and streamed', { timeout: 120_000 }, async () => {
      const ollama = await startOllama(program);
      onTestFinished(ollama.stop);
      expect(await approveAcrossRestart(fresh, ollama.config, 'approve')).toMatchObject({
        reply: 'Sunny.',
        toolCalls: [{ name: 'get_weather', arguments: { city: 'Paris' }, result: 'Fine in Paris' }],
        usage: { costUsd: 0 },
      });

      const { api } = await scenario(fresh);
      const run = await api.runOnce(withModel(agent({ tools: [weather], approval: 'all' }), ollama.config));
      let decided;
      const isEnough = ({ event }) => {
        if (event === 'run') decided ??= api.decide(run, 'approve');
        return false;
      };
      const events = await readEvents(api, run, { isEnough });
      outputOf(await decided);
      expect(events.filter(({ event }) => event === 'token').map(({ data }) => data.text)).toEqual(['Sunny.']);
    });
  });
});
