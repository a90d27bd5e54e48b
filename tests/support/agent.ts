import { fakeCompletions } from './fake-completions';
import { node } from './flows';
import { sendJson } from './loopback';

export const numbers = {
  type: 'object',
  properties: { a: { type: 'number' }, b: { type: 'number' } },
  required: ['a', 'b'],
};
export const add = {
  type: 'function',
  name: 'add',
  description: 'Adds',
  parameters: numbers,
  code: 'return args.a + args.b;',
};
export const agent = (config, rest) =>
  node('agent', 'ai-agent', { message: '{{ $json.message ?? "go" }}', ...config }, rest);

/** `script(request)` gives `{calls: [[name, args], ...]}`, or whatever `fakeCompletions` takes. */
export function scriptedModel(script) {
  let serial = 0;
  return fakeCompletions(async (request, response) => {
    const scripted = await script(request);
    if (!scripted.calls) return scripted;
    const tool_calls = scripted.calls.map(([name, args]) => ({
      id: `call_${++serial}`,
      type: 'function',
      function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
    }));
    const choice = { finish_reason: 'tool_calls', message: { content: null, tool_calls } };
    sendJson(response, { usage: { prompt_tokens: 10, completion_tokens: 5 }, choices: [choice] });
  });
}

/** Makes these calls, then replies with the last result. */
export const callsOnce = (...calls) =>
  scriptedModel(({ messages }) =>
    messages.at(-1).role === 'tool' ? { say: `GOT:${messages.at(-1).content}` } : { calls },
  );
