import { z } from 'zod';
import { splitEquality } from '@/lib/expression';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';

function matchedValue(source: string): string {
  const sides = splitEquality(source);
  return sides ? `(${sides.left}) ${sides.operator} (${sides.right}) ? (${sides.right}) : ""` : source;
}

function statePath(source: string): string {
  const keys = source
    .trim()
    .replace(/^state\./, '')
    .split('.');
  return `state${keys.map((key) => `[${JSON.stringify(key)}]`).join('')}`;
}

export const router = defineNode({
  type: 'router',
  title: 'Router',
  summary: 'Picks a route by a rule, for a Switch to follow.',
  category: 'logic',
  icon: 'signpost',
  slots: { memory: 'optional' },
  config: z.object({
    conditionField: field
      .expression('Field', {
        help: 'A field of the state, such as route or user_context.tier.',
        appliesWhen: ({ conditionExpression }) => conditionExpression === undefined,
        rewrite: statePath,
      })
      .default('route'),
    conditionExpression: field
      .expression('Expression', {
        help: 'Used instead of the field. An == at the top gives its right side when it holds, and "" when not.',
        placeholder: "state.user_context.tier == 'premium'",
        rewrite: matchedValue,
      })
      .optional(),
    jsonField: field
      .text('Field in JSON', {
        advanced: true,
        help: 'When the value is text with JSON in it, such as a reply, the route is this field of it.',
      })
      .optional(),
  }),
  output: z.object({ route: z.string() }),
  main: 'route',
  essentials: ({ conditionField, conditionExpression }) => String(conditionExpression ?? conditionField),
});
