import { z } from 'zod';
import { isTemplate } from '@/lib/expression';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import type { Finding } from '@/lib/graph/problems';
import { fieldOf, isObject, type JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';

const PROVIDERS = ['ollama', 'ollama-cloud', 'openai', 'anthropic', 'generic-url', 'offered'] as const;
const titles = {
  ollama: 'Ollama',
  'ollama-cloud': 'Ollama Cloud',
  openai: 'OpenAI',
  anthropic: 'Anthropic',
  'generic-url': 'OpenAI-compatible',
  offered: 'Offered here',
};
const NEED_A_KEY = ['ollama-cloud', 'openai', 'anthropic'];
const rate = (label: string, per: string) => field.number(label, { min: 0, unit: `US dollars per ${per}` }).optional();

/** The address, key, price and time limit of an offered model are the operator's. */
const own = { appliesWhen: ({ provider }: JsonObject) => provider !== 'offered' };

const endpoint = {
  provider: field
    .choice('Provider', PROVIDERS, { literal: true, titles, clears: ['baseUrl', 'apiKey', 'model', 'price'] })
    .default('ollama'),
  baseUrl: field
    .text('Base URL', {
      ...own,
      secret: true,
      place: () => 'url',
      help: "Leave it empty for the provider's usual address.",
    })
    .optional(),
  apiKey: field.secret('API key', own).optional(),
  model: field.model('Model', { placeholder: 'Type a name, or browse' }),
  temperature: field.number('Temperature', { min: 0, max: 2, advanced: true }).optional(),
  maxTokens: field
    .integer('Longest reply', { min: 1, unit: 'tokens', advanced: true, help: 'Reasoning counts towards it.' })
    .optional(),
  price: field
    .group(
      'Price',
      {
        inputUsdPerMillion: rate('Input', 'million tokens'),
        outputUsdPerMillion: rate('Output', 'million tokens'),
        usdPerImage: rate('Drawing', 'image'),
        usdPerMinute: rate('Transcription', 'minute'),
        usdPerMillionCharacters: rate('Speech', 'million characters'),
      },
      { ...own, advanced: true, help: 'Wins over the built-in table of prices.' },
    )
    .optional(),
  timeoutSeconds: field
    .number('Time limit', { ...own, min: 0.001, max: LIMITS.outboundSeconds, unit: 'seconds', advanced: true })
    .optional(),
};

const fallback = z.union([z.string().min(1), z.strictObject({ ...endpoint, provider: z.enum(PROVIDERS) })], {
  error: 'Give a model name, or an object with at least a provider and a model',
});

/** `within` is the field of the list that this endpoint is an entry of. */
function checkEndpoint({ provider, baseUrl, apiKey, price }: JsonObject, within?: string): Finding[] {
  const findings: Finding[] = [];
  const whose = within ? ' of a fallback' : '';
  const dialect = String(provider).toLowerCase();
  if (dialect === 'generic-url' && !baseUrl) {
    findings.push({ code: 'MISSING_PARAMETER', field: within ?? 'baseUrl', message: `Fill in "Base URL"${whose}.` });
  }
  if (NEED_A_KEY.includes(dialect) && !baseUrl && !apiKey) {
    findings.push({ code: 'MISSING_PARAMETER', field: within ?? 'apiKey', message: `Fill in "API key"${whose}.` });
  }
  if (apiKey && !isTemplate(String(apiKey))) {
    const message = `The API key${whose} is written in the workflow, where anyone who opens it can read it. Move it to Credentials.`;
    findings.push({ code: 'LITERAL_SECRET', field: within ?? 'apiKey', message, blocking: false });
  }
  if (isObject(price) && (price.inputUsdPerMillion === undefined) !== (price.outputUsdPerMillion === undefined)) {
    const message = `Give the price${whose} for both input and output tokens, or for neither.`;
    findings.push({ code: 'MISSING_PARAMETER', field: within ?? 'price', message });
  }
  return findings;
}

/** A model's name is shown in the ledger, where no secret is masked. */
function checkFallback(entry: unknown): Finding[] {
  const shown = isObject(entry) ? { ...entry, baseUrl: undefined, apiKey: undefined } : entry;
  const message = 'Of a fallback, only "Base URL" and "API key" can hold a credential.';
  if (JSON.stringify(shown).includes('${credential.'))
    return [{ code: 'SECRET_NOT_ALLOWED', field: 'models', message }];
  return isObject(entry) ? checkEndpoint(entry, 'models') : [];
}

export const aiModel = defineNode({
  type: 'ai-model',
  title: 'AI Model',
  summary: 'Names a model, and its fallbacks, for the nodes that it is wired into.',
  synonyms: 'llm openai anthropic claude gpt ollama',
  category: 'ai',
  icon: 'cpu',
  carries: 'model',
  config: z.object({
    ...endpoint,
    models: field
      .custom('Fallbacks', 'fallbacks', z.array(fallback).max(LIMITS.fallbackModels), {
        secret: true,
        help: 'Tried in order when a model is busy, down or too slow.',
      })
      .optional(),
  }),
  essentials: ({ provider, model }) =>
    [fieldOf(titles, String(provider)) ?? provider, model].filter(Boolean).join(' · '),
  check: (config) => [...checkEndpoint(config), ...[config.models ?? []].flat().flatMap(checkFallback)],
});
