import { vectorFor } from '../knowledge/fake-embedder';
import { sendJson, serve } from '../support/loopback';

/**
 * Ollama's native API with only the two models that the demos name. `script` gets the `system` text, the `last` message
 * and the whole request, and gives a text, a value to reply as JSON, `{calls: [[name, args]]}`, or an error's `{status}`.
 */
export async function fakeOllama(script, tokens = { prompt_eval_count: 10, eval_count: 5 }) {
  const chats = [];
  const server = await serve(async ({ url, text }, response) => {
    const request = JSON.parse(text);
    if (request.model !== { '/api/chat': 'qwen2.5:1.5b', '/api/embed': 'nomic-embed-text' }[url])
      return sendJson(response, { error: `model '${request.model}' not found` }, 404);
    if (url === '/api/embed') {
      return sendJson(response, { embeddings: request.input.map((one) => [...vectorFor(one)]), prompt_eval_count: 1 });
    }
    if (request._debug_render_only) return sendJson(response, { _debug_info: { rendered_template: '.' } });
    const system = request.messages.find(({ role }) => role === 'system')?.content ?? '';
    const chat = { ...request, system, last: request.messages.at(-1) };
    chats.push(chat);
    const said = await script(chat);
    if (said.status) return sendJson(response, { error: 'unavailable' }, said.status);
    const message = said.calls
      ? { tool_calls: said.calls.map(([name, args]) => ({ function: { name, arguments: args } })) }
      : { content: typeof said === 'string' ? said : JSON.stringify(said) };
    sendJson(response, { message, done: true, done_reason: 'stop', ...tokens });
  });
  return { ...server, chats, config: { provider: 'ollama', baseUrl: server.url, model: 'qwen2.5:1.5b' } };
}
