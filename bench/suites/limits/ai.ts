// Models, agents and their tools.
import assert from 'node:assert/strict';
import { node, withModel } from '@/tests/support/flows';
import { type Cases, clipped, heldBy, many, refused, repeat } from './case';
import { completion, type Rig } from './rig';

const tool = (name: string) => ({ type: 'node', name, nodeType: 'set', config: { values: 1 } });
const STARTER = heldBy('tests/api/teams.test.ts', "once a month's allowances are given out");
const done = () => completion('Done');

/** An agent whose model asks for `calls` tool calls in each reply but the last. */
async function agent(rig: Rig, { tools = 1, calls = 1, rounds = 2 }) {
  let round = 0;
  const config = { tools: many(tools, (n) => tool(`t${n}`)), maxIterations: rounds };
  const { toolCalls } = await rig.ask('ai-agent', config, () =>
    ++round < rounds
      ? completion(
          null,
          many(calls, () => 't0'),
        )
      : done(),
  );
  assert.equal(toolCalls.length, calls * (rounds - 1));
}

async function upload({ api }: Rig, signature: string, size: number): Promise<string> {
  const content = Buffer.alloc(size);
  content.write(signature, 'latin1');
  return (await api.upload('media', content)).id;
}

/** Calls the tool of an MCP server that lists this many pages, and answers with this many files. */
function callMcp(rig: Rig, { pages = 1, bytes = 1, files = 0 }) {
  const url = rig.serve(({ body }, response) => {
    const { id, method, params } = JSON.parse(body.toString() || '{}');
    if (id === undefined) return response.writeHead(method ? 202 : 405).end();
    const page = Number(params?.cursor ?? 1);
    const listed = { name: `t${page}`, description: 'x'.repeat(bytes), inputSchema: { type: 'object' } };
    const results: Record<string, unknown> = {
      initialize: {
        protocolVersion: '2025-06-18',
        capabilities: { tools: {} },
        serverInfo: { name: 'a', version: '1' },
      },
      ping: {},
      'tools/list': { tools: [listed], ...(page < pages && { nextCursor: `${page + 1}` }) },
      'tools/call': { content: many(files, () => ({ type: 'audio', mimeType: 'audio/wav', data: 'AA==' })) },
    };
    return {
      jsonrpc: '2.0',
      id,
      ...(results[method] ? { result: results[method] } : { error: { code: -32601, message: 'No' } }),
    };
  });
  return rig.step('mcp', files > 0 ? { url, tool: 't1' } : { url, operation: 'list' });
}

export const ai: Cases = {
  draftingCalls: heldBy('tests/api/drafting.test.ts', 'gives up after a bounded number of calls'),
  draftingTokens: { untried: "It is a run's token budget, which tests/ai/budgets.test.ts holds at other sizes." },
  copilotCalls: { untried: "It is an agent's number of model calls, which agentRounds tries at another size." },
  copilotTokens: { untried: "It is a run's token budget, which tests/ai/budgets.test.ts holds at other sizes." },
  fallbackModels: refused(/Fallbacks: .*10/, async (size, rig) => {
    let calls = 0;
    const model = rig.modelAt((_, response) => (++calls > size ? done() : response.writeHead(500).end()));
    const models = many(size, (n) => ({ ...model, model: `m${n}` }));
    assert.equal(
      (await rig.run(withModel(node('a', 'ai-prompt', { prompt: 'Hi' }), { ...model, models }))).reply,
      'Done',
    );
  }),
  imageBytes: refused(/larger than 20 MiB/, async (size, rig) =>
    rig.ask('look-at-image', { image: await upload(rig, '\x89PNG\r\n\x1a\n', size) }, done),
  ),
  audioBytes: refused(/larger than 25 MiB/, async (size, rig) =>
    rig.ask('ai-transcribe', { audio: await upload(rig, 'RIFF....WAVE', size) }, () => ({ text: 'Said' })),
  ),
  speechCharacters: refused(/longer than 50000/, (size, { ask }) =>
    ask('ai-speak', { text: 'Say this. '.repeat(size / 10) }, (_, response) =>
      response.setHeader('content-type', 'audio/mpeg').end('ID3sound'),
    ),
  ),
  replyCacheSeconds: refused(/at most 2,592,000/, (cacheSeconds, { ask }) =>
    ask('ai-prompt', { prompt: 'Hi', cacheSeconds }, done),
  ),
  tools: refused(/Tools: .*128/, (tools, rig) => agent(rig, { tools }), { over: 20_000 }),
  agentRounds: refused(/Most model calls: .*200/, (rounds, rig) => agent(rig, { rounds })),
  toolCallsPerReply: refused(/may ask for 128/, (calls, rig) => agent(rig, { calls }), { over: 50_000 }),
  memoryTurns: refused(
    /at most 1,000/,
    async (historyLimit, rig) => {
      const model = rig.modelAt(({ body }) => completion(`${body.toString().split('"assistant"').length - 1}`));
      const id = await rig.api.publish(
        withModel(node('a', 'ai-agent', { memory: { sessionKey: 'one', historyLimit } }), model),
      );
      await repeat(historyLimit + 1, () => rig.api.run(id, { message: 'Hi' }));
      assert.equal((await rig.api.run(id, { message: 'Hi' })).output.reply, `${historyLimit}`);
    },
    { waits: true },
  ),
  memoryBytes: heldBy('tests/ai/memory.test.ts', 'the oldest turns are left out once the history passes its limit'),
  mcpSessionsPerWorkspace: heldBy('tests/mcp/http.test.ts', 'runs with a bearer each take turns within the limit'),
  mcpProcesses: { untried: 'It takes 65 servers of their own, in five workspaces.' },
  mcpToolPages: refused(/100 pages/, (pages, rig) => callMcp(rig, { pages })),
  mcpToolListBytes: refused(/4 MiB/, (bytes, rig) => callMcp(rig, { bytes })),
  mcpFiles: refused(/more than 100 files/, (files, rig) => callMcp(rig, { files }), { over: 10_000 }),
  starterUsdPerMonth: STARTER,
  starterAllowances: STARTER,
  resumedAtOnce: clipped(async (size, { api, modelAt }) => {
    const id = await api.publish(withModel(node('a', 'ai-prompt', { prompt: 'Hi' }), modelAt(done)));
    await api.ok('PUT', `/caps/${id}`, { tokens: 1 });
    await repeat(size, () => api.run(id), 20);
    await api.ok('PUT', `/caps/${id}`, { tokens: 1e9 });
    return (await api.ok('POST', `/caps/${id}/resume`)).resumed;
  }),
};
