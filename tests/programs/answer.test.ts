import { expect, test } from 'vitest';
import { followAnswer } from '@/lib/runtime/answer';
import { add, agent } from '../support/agent';
import { describeOnSqlite } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { flow, node, set } from '../support/flows';
import { latch, scenario } from '../support/scenario';
import { ADD_CALL, streamingModel } from './models';

const RETRACTED = '<retracted>';
const say = (config = {}, rest?) => node('say', 'ai-prompt', { prompt: 'Hi', ...config }, rest);
const message = (id, text) => node(id, 'message', { text });

/** Runs a workflow whose `llm` plays the script. Gives each thing that the listener was told, and the outcome. */
async function heard({ app, api }, nodes, edges, script, { retracts = true, onText = (_) => {}, llm = {} } = {}) {
  const config = { ...(await streamingModel(script)).config, ...llm };
  const id = await api.publish(flow([...nodes, node('llm', 'ai-model', config)], edges));
  const { services, runtime } = app.server;
  const workspace = services.workspace(api.id);
  const version = await workspace.versions.published(id);
  const run = await runtime.start(workspace, { version, trigger: 'api', input: { message: 'Hi' }, stream: true });
  const told = [];
  const followed = await followAnswer(runtime, workspace, run.id, {
    text(piece) {
      told.push(piece);
      onText(piece);
    },
    retract: retracts ? () => told.push(RETRACTED) : undefined,
  });
  return { told, ...followed };
}

describeOnSqlite("a run's answer", (fresh) => {
  test('after a classifier and two branches, its first token shows before the model ends, and no reasoning', async () => {
    const go = latch();
    const nodes = [
      node('sort', 'ai-classify', { text: 'A bill', labels: [{ name: 'billing' }] }),
      ...['billing', 'rest'].map((id) => node(id, 'ai-prompt', { prompt: id })),
      node('sorter', 'ai-model', (await fakeCompletions(() => ({ say: 'billing' }))).config),
      message('answer', '{{ billing.reply ?? rest.reply }}'),
    ];
    const edges = `begin>sort sorter>sort@model sort.billing>billing sort.other>rest llm>billing@model llm>rest@model billing>answer rest>answer`;
    const script = () => ['<th', 'ink>Hm', 'm</thi', 'nk>', 'Early', go, ' and last'];
    const { told, answer } = await heard(await scenario(fresh), nodes, edges, script, { onText: go.open });
    expect([told, answer]).toEqual([['Early', ' and last'], 'Early and last']);
  });

  test('reasoning whose tag was opened in the prompt is kept back, by the name of the model or its last reply', async () => {
    const world = await scenario(fresh);
    const told = async (llm, ...parts) =>
      (await heard(world, [say()], 'begin>say llm>say@model', () => parts, { llm })).told;
    const reasoned = ['The user', ' wants</th', 'ink>\n\n', 'a', 'b'];
    expect(await told({ model: 'DeepSeek-R1-Distill' }, ...reasoned)).toEqual(['a', 'b']);
    expect(await told({ model: 'qwq' }, '<think>', ...reasoned)).toEqual(['a', 'b']);
    expect(await told({ model: 'qwq' }, 'a', 'b')).toEqual(['ab']);

    const alias = { ...(await streamingModel(() => ['Hm', 'm\n</think>', 'a', 'b'])).config, model: 'local' };
    await told(alias);
    expect(await told(alias)).toEqual(['a', 'b']);
  });

  test('so is that of an unknown model in its first reply, by how it begins, and a plain model streams from its second', async () => {
    const world = await scenario(fresh);
    const told = async (llm, ...parts) =>
      (await heard(world, [say()], 'begin>say llm>say@model', () => parts, { llm })).told;
    for (const opening of ['Okay', 'The', 'We need', '嗯'])
      expect(await told({}, opening, ' a secret\n</think>', 'a', 'b')).toEqual(['a', 'b']);
    const { config } = await streamingModel(() => ['The', ' end']);
    expect([await told(config), await told(config)]).toEqual([['The end'], ['The', ' end']]);
  });

  test('it streams only where the reply is sure to stand in it unchanged', async () => {
    const world = await scenario(fresh);
    const guard = node('guard', 'guardrail', { text: '{{ say.reply }}' });
    const other = node('other', 'ai-prompt', { prompt: '{{ say.reply }}' });
    const [streamed, whole] = [['a', 'b'], ['ab']];
    const cases = [
      [streamed, [say()], ''],
      [streamed, [say({ directOutput: true }), message('m', 'Never')], 'say>m'],
      [streamed, [say(), node('out', 'output', { value: '{{ $json.reply }}' })], 'say>out'],
      [streamed, [say(), set('s', { x: '{{ say.text }}' }), message('m', '{{ s.x }}')], 'say>s s>m'],
      [streamed, [say(), other], 'say>other llm>other@model'],
      [streamed, [say({}, { onError: { then: 'route' } }), message('m', 'Sorry')], 'say.error>m'],
      [['Hi: a', 'b', '!'], [say({}, { saveAs: 'x' }), message('m', '{{ begin.text }}: {{ x }}!')], 'say>m'],
      [['One\n\na', 'b'], [message('one', 'One'), say(), message('m', '{{ say.reply }}')], 'begin>one say>m'],
      [whole, [say(), guard], 'say>guard'],
      [whole, [say(), guard, message('m', '{{ say.reply }}')], 'say>guard say>m'],
      [whole, [say(), node('ok', 'condition', { when: 'true' }), message('m', '{{ say.reply }}')], 'say>ok ok.true>m'],
      [['AB'], [say(), message('m', '{{ say.reply.toUpperCase() }}')], 'say>m'],
      [['Done'], [say(), message('m', 'Done')], 'say>m'],
      [['{"x":"ab"}'], [say(), set('s', { x: '{{ say.reply }}' })], 'say>s'],
    ];
    for (const [expected, nodes, edges] of cases) {
      const { told } = await heard(world, nodes, `begin>say llm>say@model ${edges}`, () => ['a', 'b']);
      expect(told, edges).toEqual(expected);
    }
  });

  test('the reply of an agent that another calls streams through', async () => {
    const world = await scenario(fresh);
    const { config } = await streamingModel(() => ['a', 'b']);
    const inner = flow([agent(), node('llm', 'ai-model', config)], 'begin>agent llm>agent@model');
    const call = node('call', 'call-agent', { workflow: await world.api.publish(inner), sessionId: 's' });
    expect((await heard(world, [call], 'begin>call', () => [])).told).toEqual(['a', 'b']);
  });

  test('what an agent says before a tool is taken back, or held back from one who cannot take it back', async () => {
    const world = await scenario(fresh);
    const turn = (aside, retracts) => {
      const script = (_, count) => (count === 1 ? [aside, ADD_CALL] : ['It is', ' 3.']);
      return heard(world, [agent({ tools: [add] })], 'begin>agent llm>agent@model', script, { retracts });
    };
    expect((await turn('Adding.', true)).told).toEqual(['Adding.', '\n\n', RETRACTED, 'It is', ' 3.']);
    expect((await turn('Adding.', false)).told).toEqual(['It is 3.']);
    const long = 'Ha. '.repeat(60);
    expect((await turn(long, false)).told.join('')).toBe(`${long}\n\nIt is 3.`);

    const nodes = [
      say(),
      message('one', '{{ say.reply }}'),
      agent({ tools: [add] }),
      message('two', '{{ agent.reply }}'),
    ];
    const edges = 'begin>say say>one one>agent agent>two llm>say@model llm>agent@model';
    const script = (_, count) => [[long], ['Adding.', ADD_CALL], ['It is 3.']][count - 1];
    expect((await heard(world, nodes, edges, script, { retracts: false })).told).toEqual([long, '\n\nIt is 3.']);
  });

  test("a fallback's reply takes the place of the one that stalled", async () => {
    const world = await scenario(fresh);
    const stalls = await streamingModel(() => ['Hel', latch()]);
    const models = [(await fakeCompletions(() => ({ say: 'Bye' }))).config];
    const nodes = [say(), node('chain', 'ai-model', { ...stalls.config, timeoutSeconds: 1, models })];
    expect((await heard(world, nodes, 'begin>say chain>say@model', () => [])).told).toEqual(['Hel', RETRACTED, 'Bye']);
  });

  test('a reply that breaks off is never spliced with the next attempt', async () => {
    const world = await scenario(fresh);
    const retried = (second, retracts) => {
      const seen = latch();
      const script = (_, count) => (count === 1 ? ['Hel', seen, null] : second);
      const nodes = [say({}, { onError: { retries: 1 } })];
      return heard(world, nodes, 'begin>say llm>say@model', script, { retracts, onText: seen.open });
    };
    const [retracted, same, different] = await Promise.all([
      retried(['Bye'], true),
      retried(['H', 'ello'], false),
      retried(['Goodbye'], false),
    ]);
    expect(retracted.told).toEqual(['Hel', RETRACTED, 'Bye']);
    expect(same).toMatchObject({ told: ['Hel', 'lo'], garbled: false });
    expect(different).toMatchObject({ told: ['Hel'], answer: 'Goodbye', garbled: true });
  });
});
