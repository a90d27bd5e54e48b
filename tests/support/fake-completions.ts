import type { ServerResponse } from 'node:http';
import { sendEvents, sendJson, serve } from './loopback';

interface Request {
  model: string;
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
  [option: string]: unknown;
}

interface Scripted {
  say?: string;
  finish?: string;
  /** Null for a server that does not count. */
  usage?: object | null;
  status?: number;
  error?: object;
  headers?: object;
  /** Answers plainly although asked to stream. */
  plain?: boolean;
}

export const chunk = (delta: object, finish_reason: string | null = null) => ({ choices: [{ delta, finish_reason }] });

/** A chat-completions server. A script that returns nothing has taken over the response. */
export async function fakeCompletions(
  script: (request: Request, response: ServerResponse) => Scripted | undefined | Promise<Scripted> = () => ({}),
) {
  const requests: Request[] = [];
  const server = await serve(async ({ url, text }, response) => {
    if (url === '/v1/models') return sendJson(response, { data: [{ id: 'b' }, { id: 'a' }] });
    if (url !== '/v1/chat/completions') return sendJson(response, {}, 404);
    const request: Request = JSON.parse(text);
    requests.push(request);
    const scripted = await script(request, response);
    if (!scripted) return;
    const { say = 'Hello', finish = 'stop', usage = { prompt_tokens: 10, completion_tokens: 5 } } = scripted;
    const { status, error = { message: 'Scripted refusal' }, headers, plain } = scripted;
    if (status) return sendJson(response, { error }, status, headers);
    if (plain || !request.stream) {
      return sendJson(response, { usage, choices: [{ finish_reason: finish, message: { content: say } }] });
    }
    sendEvents(response, [...(say.match(/.{1,3}/gs) ?? []).map((content) => chunk({ content })), chunk({}, finish)]);
    if (request.stream_options?.include_usage) sendEvents(response, [{ choices: [], usage }]);
    response.end('data: [DONE]\n\n');
  });
  return { ...server, requests, config: { provider: 'generic-url' as const, baseUrl: `${server.url}/v1`, model: 'a' } };
}
