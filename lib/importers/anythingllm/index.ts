import { z } from 'zod';
import { nameFault } from '@/lib/graph/editing/names';
import { isSecretName } from '@/lib/graph/secrets/text';
import type { WorkflowNode } from '@/lib/graph/workflow';
import { asText, fieldOf, type JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { type Format, shaped } from '../format';
import { isRandomKey } from '../random-keys';
import { member, Translation, Untranslatable, verbatim } from '../translation';
import { type Meaning, namesIn, translateText } from './texts';

const text = z
  .unknown()
  .optional()
  .transform((value) => asText(value ?? ''));
const rows = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z
    .array(z.object(shape))
    .nullish()
    .transform((list) => list ?? []);
const pairs = rows({ key: text, value: text });

const settings = z.object({
  variables: rows({ name: text, value: text, description: text }),
  instruction: text,
  url: text,
  method: text,
  headers: pairs,
  bodyType: text,
  body: text,
  formData: pairs,
  captureAs: text,
  querySelector: text,
  enableSummarization: z.boolean().nullish(),
  resultVariable: text,
  responseVariable: text,
  directOutput: z.boolean().nullish(),
});
const flow = z.object({
  name: text,
  description: text,
  active: z.boolean().nullish(),
  steps: z.array(z.object({ type: z.string(), config: settings.prefault({}) })).max(LIMITS.nodes),
});

type Settings = z.output<typeof settings>;
type Fill = (text: string, isJson?: boolean) => string;

function named(list: Settings['headers']): Settings['headers'] {
  if (list.some(({ key }) => namesIn(key).length > 0))
    throw new Untranslatable('The name of a header or a form field holds a variable.');
  return list.filter(({ key }) => key.trim() !== '');
}

function bodyOf({ bodyType, body, formData }: Settings, fill: Fill): JsonObject {
  if (bodyType !== 'form')
    return body.trim()
      ? { bodyType: bodyType === 'json' ? 'json' : 'text', body: fill(body, bodyType === 'json') }
      : {};
  const values = new Map<string, string[]>();
  for (const { key, value } of named(formData)) values.set(key, [...(values.get(key) ?? []), fill(value)]);
  return { bodyType, body: Object.fromEntries([...values].map(([key, all]) => [key, all.length > 1 ? all : all[0]])) };
}

/** Each kind of step, with the field of its node's output that is its result. */
const STEPS = new Map<
  string,
  { id: string; type: string; main: string; config(step: Settings, fill: Fill): JsonObject }
>([
  [
    'llmInstruction',
    {
      id: 'instruction',
      type: 'ai-prompt',
      main: 'reply',
      config: ({ instruction }, fill) => ({ prompt: fill(instruction) }),
    },
  ],
  [
    'apiCall',
    {
      id: 'call',
      type: 'http',
      main: 'body',
      config(step, fill) {
        const method = step.method.toUpperCase() || 'GET';
        const headers = named(step.headers).map(({ key, value }) => [key.trim(), fill(value)]);
        return {
          method,
          url: fill(step.url),
          ...(headers.length > 0 && { headers: Object.fromEntries(headers) }),
          ...(['POST', 'PUT', 'PATCH'].includes(method) && bodyOf(step, fill)),
        };
      },
    },
  ],
  [
    'webScraping',
    {
      id: 'scrape',
      type: 'web-scraping',
      main: 'text',
      config: ({ url, captureAs, querySelector, enableSummarization }, fill) => ({
        url: fill(url),
        captureAs: captureAs === 'querySelector' && !querySelector ? 'html' : captureAs || 'text',
        ...(captureAs === 'querySelector' && querySelector && { querySelector: fill(querySelector) }),
        enableSummarization: enableSummarization ?? true,
      }),
    },
  ],
]);

/** Its API wraps a flow, and people save those answers too. */
function unwrapped(document: unknown): unknown {
  const inner = fieldOf(document, 'flow') ?? document;
  const config = fieldOf(inner, 'config');
  return fieldOf(config, 'steps') === undefined ? inner : { name: fieldOf(inner, 'name'), ...(config as JsonObject) };
}

/** A secret default becomes a credential, unless a prompt reads it. A model that calls the flow then cannot see it. */
function addStart(made: Translation, steps: z.output<typeof flow>['steps'], scope: Map<unknown, Meaning>): void {
  const declared = new Map(
    steps
      .flatMap(({ type, config }) => (type === 'start' ? config.variables : []))
      .map((row) => [row.name.trim(), row]),
  );
  declared.delete('');
  const prompted = new Set(steps.flatMap(({ config }) => namesIn(config.instruction)));
  const variables = [...declared].flatMap(([name, { value, description }]) => {
    if (value.trim() && (isSecretName(name, 'prose') || isRandomKey(name, value)) && !prompted.has(name)) {
      const source = made.secret(name, value);
      scope.set(name, { source, isSecret: true });
      made.remark('begin', `The variable ${name} held a secret, so it is no input any more. It is now ${source}.`);
      return [];
    }
    made.reserve(name);
    scope.set(name, { source: nameFault(name) ? `begin${member(name)}` : name, isText: true });
    return { name, type: 'text', ...(description && { description: verbatim(description) }), default: verbatim(value) };
  });
  made.add({ id: 'begin', type: 'start', config: { variables } });
}

export const anythingLlm: Format = {
  source: 'AnythingLLM',
  title: 'an AnythingLLM agent flow',
  recognises: (document) => fieldOf(unwrapped(document), 'steps') !== undefined,
  convert(document, surroundings) {
    const written = unwrapped(document);
    const { name, description, active, steps } = shaped(flow, written);
    const made = new Translation(name, surroundings);
    const scope = new Map<unknown, Meaning>();
    const results = new Map<string, string>();
    for (const { config } of steps) made.reserve(config.resultVariable || config.responseVariable);
    addStart(made, steps, scope);

    let last = 'begin';
    const follow = (node: WorkflowNode, port?: string) => {
      made.link(last, node.id, port);
      last = node.id;
    };
    let port: string | undefined;
    for (const [index, { type, config: step }] of steps.entries()) {
      if (type === 'start' && step.directOutput) {
        // Nothing can follow an Output node, so the later steps hang on a branch that is never taken.
        follow(made.add({ id: made.id('ends_here'), type: 'condition', config: { when: 'true' } }), port);
        made.link(
          last,
          made.add({ id: made.id('inputs'), type: 'output', config: { value: '{{ begin }}' } }).id,
          'true',
        );
        port = 'false';
      }
      if (['start', 'flowInfo', 'finish'].includes(type)) continue;
      const kind = STEPS.get(type);
      const variable = step.resultVariable || step.responseVariable;
      const place = {
        id: made.id(kind?.id ?? type),
        ...(!nameFault(variable) && !scope.has(variable) && { saveAs: variable }),
      };
      const fill: Fill = (source, isJson) =>
        translateText(
          source,
          scope,
          (reference) => made.remark(place.id, `${reference} names no variable, so it stays text.`),
          isJson,
        );
      try {
        if (!kind) throw new Untranslatable(`Millrace has no counterpart of the step "${type}".`);
        const config: JsonObject = { ...kind.config(step, fill), ...(step.directOutput && { directOutput: true }) };
        follow(made.add({ ...place, type: kind.type, config }), port);
        if (kind.type === 'ai-prompt' || (config.enableSummarization && surroundings.defaultModel))
          made.wireModel(place.id);
        if (config.querySelector)
          made.remark(place.id, 'The selector gives the text of what it matches, not its HTML.');
      } catch (error) {
        if (!(error instanceof Untranslatable)) throw error;
        const original = (fieldOf(written, 'steps') as unknown[])[index];
        follow(made.placeholder(place, { kind: `AnythingLLM ${type}`, reason: error.message, original }), port);
      }
      port = undefined;
      const source = place.saveAs ?? (kind ? `${place.id}.${kind.main}` : place.id);
      if (variable) scope.set(variable, { source, isText: kind?.main !== 'body' });
      results.set(variable || place.id, `{{ ${source} }}`);
    }
    // The agent there hears the result of every step, and not only that of the last.
    if (results.size > 1 && !steps.some(({ config }) => config.directOutput)) {
      follow(made.add({ id: made.id('results'), type: 'output', config: { value: Object.fromEntries(results) } }));
    }
    return made.finish({ description: description || name, activeAsTool: active ?? true });
  },
};
