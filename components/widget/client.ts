import type { ChatLook } from '@/lib/nodes/trigger/web-chat/definition';
import type { ChatEvent } from '@/lib/services/conversations/schema';

/** The server's refusal, in words that a visitor may read. Any other error means that no answer came. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly field?: string,
    /** The server is in trouble, so what was sent may be stored all the same. */
    readonly inDoubt = false,
  ) {
    super(message);
  }
}

export const wordsOf = (error: unknown) =>
  error instanceof Refusal ? error.message : 'The chat could not be reached. Check your connection and try again.';

/** The server writes a line every 15 seconds. A connection that a sleep or a new network has killed says nothing. */
const SILENCE_MS = 40_000;

/** Speaks to one chat. `proof` gives the headers that say who is asking. */
export function createClient(url: string, proof: () => Record<string, string>) {
  async function ask(path: string, init?: RequestInit): Promise<Response> {
    const response = await fetch(url + path, { ...init, credentials: 'omit' });
    if (response.ok) return response;
    const { error } = await response.json();
    if (['STARTING', 'SHUTTING_DOWN'].includes(error.code)) throw new Error(error.message);
    throw new Refusal(error.message, error.field, response.status >= 500);
  }

  function request(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
    return ask(path, {
      method,
      signal,
      headers: proof(),
      body: body instanceof FormData ? body : JSON.stringify(body),
    });
  }

  return {
    request,
    /** With no headers, this needs no preflight. */
    look: async (): Promise<ChatLook> => (await ask('/look')).json(),
    json: async <Answer>(...call: Parameters<typeof request>): Promise<Answer> => (await request(...call)).json(),

    /** Ends when the connection does. */
    async listen(connection: AbortController, hear: (event: ChatEvent) => void): Promise<void> {
      const watch = () => setTimeout(() => connection.abort(), SILENCE_MS);
      let watchdog = watch();
      try {
        const { body } = await request('GET', '/events', undefined, connection.signal);
        const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
        let unfinished = '';
        for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
          clearTimeout(watchdog);
          watchdog = watch();
          const lines = (unfinished + read.value).split('\n');
          unfinished = lines.pop() ?? '';
          for (const line of lines) if (line.startsWith('data:')) hear(JSON.parse(line.slice(5)));
        }
      } finally {
        clearTimeout(watchdog);
      }
    },
  };
}
