import type { Translation } from './translation';

/** A model as another tool's file names it. The numbers may be missing, and the texts are templates. */
export interface ForeignModel {
  /** In lower case, such as `openai` or `deepseek`. */
  vendor: string;
  model: string;
  baseUrl?: string | undefined;
  temperature?: number | undefined;
  maxTokens?: number | undefined;
}

const PROVIDERS = new Set(['openai', 'anthropic', 'ollama']);

/** Vendors that speak OpenAI's chat protocol at one address for all their customers. */
const ADDRESSES = new Map([
  ['deepseek', 'https://api.deepseek.com/v1'],
  ['gemini', 'https://generativelanguage.googleapis.com/v1beta/openai'],
  ['groq', 'https://api.groq.com/openai/v1'],
  ['mistral', 'https://api.mistral.ai/v1'],
  ['openrouter', 'https://openrouter.ai/api/v1'],
  ['xai', 'https://api.x.ai/v1'],
]);

/** Wires in the same model. No export holds its key, so a remark says what is left to fill in. */
export function wireForeignModel(made: Translation, to: string, { vendor, ...given }: ForeignModel): void {
  const provider = PROVIDERS.has(vendor) ? vendor : 'generic-url';
  const settings = { provider, ...given, baseUrl: given.baseUrl ?? ADDRESSES.get(vendor) };
  made.wireModel(to, Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)));
  const carrier = made.edges.at(-1)?.from;
  if (provider === 'ollama') {
    if (!settings.baseUrl) made.remark(carrier, 'Fill in "Base URL", unless Ollama is at its usual address.');
  } else if (provider === 'generic-url' && !settings.baseUrl) {
    made.remark(
      carrier,
      `Fill in "Base URL" and "API key" of an OpenAI-compatible API (it was ${vendor}), or choose another model.`,
    );
  } else {
    made.remark(carrier, `Fill in "API key" for ${vendor}, or choose another model.`);
  }
}
