import { z } from 'zod';
import { isTemplate } from '@/lib/expression';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import type { Finding } from '@/lib/graph/problems';
import type { JsonObject } from '@/lib/json';
import { patternFault } from '@/lib/schema/faults';
import { schemaField } from '@/lib/schema/field';
import { budgetFields } from '../budget';
import { upstreamText } from '../fields';

export const assertions = {
  exact: field.longText('Is exactly', { help: 'Space at either end is ignored.' }).optional(),
  contains: field.list('Contains', { help: 'Each must appear, in this case.' }).optional(),
  regex: field.text('Matches', { help: 'A regular expression, without lookarounds or backreferences.' }).optional(),
  schema: schemaField('Fits the JSON Schema').optional(),
  rubric: field.longText('Rubric', { help: 'A model judges the text by it, if the other assertions hold.' }).optional(),
};

const assertionsIn = (config: JsonObject) =>
  Object.keys(assertions).filter((name) => [config[name] ?? []].flat().length > 0);

function checkPattern(regex: unknown): Finding[] {
  const fault = typeof regex === 'string' && !isTemplate(regex) && patternFault(regex);
  return fault ? [{ code: fault.code, field: 'regex', message: fault.message }] : [];
}

export const aiEval = defineNode({
  type: 'ai-eval',
  title: 'AI Eval',
  summary: "Tests a text against assertions, or a model's judgement, and branches on the result.",
  synonyms: 'judge assert test',
  category: 'ai',
  icon: 'clipboard-check',
  effect: 'composed',
  echoes: 'text',
  slots: { model: ({ rubric }) => rubric !== undefined },
  config: z.object({ text: upstreamText, ...assertions, ...budgetFields }),
  output: z.object({ text: z.string(), passed: z.boolean(), reasons: z.array(z.string()), reason: z.string() }),
  main: 'text',
  ports: () => ['pass', 'fail'],
  essentials: (config) => assertionsIn(config).join(', '),
  check: (config) =>
    assertionsIn(config).length > 0
      ? checkPattern(config.regex)
      : [{ code: 'MISSING_PARAMETER', field: 'exact', message: 'Give at least one assertion.' }],
});
