import { OpenAICompatibleChatLanguageModel } from '@ai-sdk/openai-compatible';
import { isObject, parseJson } from '@/lib/json';
import type { Outbound } from '@/lib/platform/outbound';
import { type Access, bearer } from '../endpoint';
import { Refusal } from '../failure';
import type { StreamOptions, TakePart } from '../stream';
import { afterPlainWords } from './plain-words';
import { providerFetch } from './transport';

/** A chat completion as the one chunk of a stream. */
function completionAsEvents(json: string): string {
  const completion = parseJson(json);
  if (!isObject(completion)) return json;
  const choices = Array.isArray(completion.choices)
    ? completion.choices.map((choice) => ({ finish_reason: 'stop', ...choice, delta: choice.message }))
    : undefined;
  return `data: ${JSON.stringify({ ...completion, choices })}\n\n`;
}

/** Some servers ignore `max_completion_tokens`, which would lift the budget's cap. So it goes only where it is demanded. */
const demandsNewCap = (error: unknown) =>
  error instanceof Refusal && error.status === 400 && error.message.includes("Use 'max_completion_tokens' instead");

function withNewCap(body: unknown): string {
  const { max_tokens, ...rest } = JSON.parse(String(body));
  return JSON.stringify({ ...rest, max_completion_tokens: max_tokens });
}

/** A model behind a chat-completions endpoint. OpenAI's reasoning models, on Azure or through a proxy, are among them. */
export function compatibleModel(outbound: Outbound, access: Access, model: string) {
  let takesOldCap = true;
  const sender =
    (early?: TakePart): typeof fetch =>
    async (url, init) => {
      const post = providerFetch(
        outbound,
        access,
        completionAsEvents,
        early && ((answer) => afterPlainWords(answer, early)),
      );
      try {
        if (takesOldCap) return await post(url, init);
      } catch (error) {
        if (!demandsNewCap(error)) throw error;
        takesOldCap = false;
      }
      return post(url, { ...init, body: withNewCap(init?.body) });
    };
  class Model extends OpenAICompatibleChatLanguageModel {
    override doStream(options: StreamOptions) {
      // A `fetch` for this call alone. A whole new model would build its schemas anew.
      const config = { value: { ...this.config, fetch: sender(options.early) } };
      return super.doStream.call(Object.create(this, { config }), options);
    }
  }
  return new Model(model, {
    provider: 'generic',
    url: ({ path }) => access.baseUrl + path,
    headers: bearer(access),
    fetch: sender(),
    includeUsage: true,
    supportsStructuredOutputs: true,
  });
}
