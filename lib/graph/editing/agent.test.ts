import { expect, it } from 'vitest';
import { catalogue } from '@/lib/nodes/catalogue';
import { line, node } from '@/tests/support/flows';
import { compile } from '../compile';
import { workflowFile } from '../workflow';
import { discardFlow, hasFlow, isAgent, loopOf, newAgentFile, startFlow } from './agent';
import { chatOf, keepingChat, withChat, withoutChat } from './chat';
import { setParameter } from './nodes';

const model = { provider: 'anthropic', model: 'small', apiKey: '${credential.KEY}' };
const agent = setParameter(newAgentFile('Helper', model), 'agent', 'system', 'Be brief.', catalogue);
const stored = (file) => workflowFile.parse(JSON.parse(JSON.stringify(file)));

it('makes an agent that passes its checks, and lacks only a model when it is given none', () => {
  expect(compile(stored(agent), catalogue).problems).toEqual([]);
  expect([isAgent(agent), hasFlow(agent)]).toEqual([true, false]);
  expect(compile(newAgentFile('Bare', null), catalogue).problems).toMatchObject([{ node: 'model', field: 'model' }]);
});

it('sets the loop aside for a flow, and returns to it with its settings after a save', () => {
  const started = stored(startFlow(agent));
  expect([started.nodes.map(({ type }) => type), started.edges, hasFlow(started)]).toEqual([['start'], [], true]);
  const drawn = { ...started, ...line([node('say', 'message', { text: 'Hi' })]), name: 'Renamed' };
  expect(startFlow(drawn)).toBe(drawn);
  expect(discardFlow(drawn)).toEqual({ ...agent, name: 'Renamed' });
});

it('keeps its loop when it is given a web chat, and keeps the chat through a flow', () => {
  const chatting = stored(withChat(agent));
  expect(compile(chatting, catalogue).problems).toEqual([]);
  expect(loopOf(chatting).chat.type).toBe('web-chat');
  expect(startFlow(chatting).nodes.map(({ type }) => type)).toEqual(['start', 'web-chat']);
  expect(discardFlow(startFlow(chatting))).toEqual(chatting);
  expect(withoutChat(chatting)).toEqual(stored(agent));
});

it('reports an empty entry of Knowledge there, and nowhere else', () => {
  expect(compile(setParameter(agent, 'agent', 'knowledge', [''], catalogue), catalogue).problems).toMatchObject([
    { field: 'knowledge', message: 'Knowledge, entry 1: Choose a store, or remove this entry.' },
  ]);
});

it('takes a flow that looks like the loop for a flow', () => {
  expect(hasFlow({ ...startFlow(agent), nodes: agent.nodes, edges: agent.edges })).toBe(true);
});

it('takes nodes that were changed from outside for a flow, and discards them for a new loop on their model', () => {
  const changed = { ...agent, nodes: [...agent.nodes, node('say', 'message')] };
  expect([hasFlow(changed), loopOf(changed)]).toEqual([true, undefined]);
  expect(discardFlow(changed)).toEqual(newAgentFile('Helper', model));
});

it('keeps its web chat through a flow, and warns while that leads nowhere', () => {
  const started = setParameter(startFlow(withChat(agent)), 'web_chat', 'title', 'Desk', catalogue);
  const drawn = {
    ...started,
    nodes: [...started.nodes, node('say', 'message', { text: 'Hi' })],
    edges: [{ from: 'begin', to: 'say' }],
  };
  expect(compile(drawn, catalogue).problems).toMatchObject([
    { node: 'web_chat', code: 'UNCONNECTED', blocking: false },
  ]);
  expect(loopOf(discardFlow(drawn))?.chat).toMatchObject({ id: 'web_chat', config: { title: 'Desk' } });
});

it.each([
  ['a chat of its own', 'web-chat'],
  ['no Start', 'webhook'],
])('keeps the name and the settings of its chat when the new flow has %s', (_, trigger) => {
  const guarded = setParameter(withChat(agent), 'web_chat', 'signedOnly', true, catalogue);
  const nodes = [node('hello', trigger), node('say', 'message', { text: 'Hi' })];
  const kept = keepingChat(guarded, { ...agent, nodes, edges: [{ from: 'hello', to: 'say' }] });
  expect(chatOf(kept)).toMatchObject({ id: 'web_chat', config: { signedOnly: true } });
  expect(compile(kept, catalogue).problems.filter(({ blocking }) => blocking)).toEqual([]);
});

it('leaves a plain workflow alone', () => {
  const plain = line([]);
  expect([isAgent(plain), hasFlow(plain), startFlow(plain), discardFlow(plain)]).toEqual([false, false, plain, plain]);
});
