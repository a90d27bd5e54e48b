import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { ERROR_PORT } from '@/lib/graph/workflow';
import { fieldOf, type JsonObject } from '@/lib/json';
import { budgetFields } from '../budget';
import { upstreamText } from '../fields';
import { bareLabel, OTHER } from './labels';

const namesOf = ({ labels }: JsonObject) =>
  Array.isArray(labels) ? labels.map((row) => String(fieldOf(row, 'name') ?? '')) : [];

function faultIn(config: JsonObject): string | undefined {
  if (Array.isArray(config.labels) && config.labels.length === 0) return 'Add at least one label.';
  const seen = new Set<string>();
  for (const name of namesOf(config)) {
    const bare = bareLabel(name);
    if (bare === '') return 'Give each label a name.';
    if (bare === OTHER || name === ERROR_PORT) return `"${name}" is a port of its own. Rename or remove that label.`;
    if (seen.has(bare)) return `Two labels read as "${bare}". Rename one.`;
    seen.add(bare);
  }
}

export const aiClassify = defineNode({
  type: 'ai-classify',
  title: 'AI Classify',
  summary: 'Has a model pick the label that fits a text, and takes that branch.',
  synonyms: 'categorise categorize intent',
  category: 'ai',
  icon: 'tags',
  effect: 'composed',
  echoes: 'text',
  slots: { model: 'required' },
  config: z.object({
    text: upstreamText,
    labels: field.rows(
      'Labels',
      { name: field.text('Name'), description: field.text('When it applies').optional() },
      { literal: true, help: 'Each is a port. A text that fits none leaves by other.' },
    ),
    instructions: field.longText('Instructions', { advanced: true }).optional(),
    ...budgetFields,
  }),
  output: z.object({ category: z.string(), route: z.string(), text: z.string() }),
  main: 'category',
  ports: (config) => [...namesOf(config).filter((name) => name !== '' && name !== OTHER), OTHER],
  essentials: (config) => namesOf(config).join(', '),
  check: (config) => {
    const message = faultIn(config);
    return message ? [{ code: 'INVALID_PARAMETER', field: 'labels', message }] : [];
  },
});
