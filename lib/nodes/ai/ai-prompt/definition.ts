import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { LIMITS } from '@/lib/limits';
import { directOutput } from '../../direct-output';
import { budgetFields } from '../budget';
import { usageOutput } from '../fields';

const image = z.union([z.string(), z.object({ id: z.string() }), z.null()], {
  error: 'Give a URL, a data URL or a file',
});

export const aiPrompt = defineNode({
  type: 'ai-prompt',
  title: 'AI Prompt',
  summary: 'Asks a model once and hands on its reply.',
  synonyms: 'llm chat generate completion gpt',
  category: 'ai',
  icon: 'sparkles',
  effect: 'composed',
  slots: { model: 'required' },
  config: z.object({
    prompt: field.longText('Prompt'),
    system: field.longText('System text', { help: 'Standing instructions, such as a role or a tone.' }).optional(),
    earlier: field
      .rows(
        'Earlier messages',
        { role: field.choice('From', ['user', 'assistant']).default('user'), text: field.longText('Text') },
        { advanced: true, help: 'Sent before the prompt, such as examples of a question and its answer.' },
      )
      .optional(),
    json: field.toggle('Reply in JSON', { help: 'The parsed reply is in replyJson.' }).default(false),
    image: field.custom('Image', 'file', image, { advanced: true, help: 'A URL, a data URL or a file.' }).optional(),
    cacheSeconds: field
      .integer('Reuse replies for', {
        min: 0,
        max: LIMITS.replyCacheSeconds,
        unit: 'seconds',
        advanced: true,
        help: 'The same request gets the same reply, at no cost.',
      })
      .optional(),
    ...budgetFields,
    directOutput,
  }),
  output: z.object({
    reply: z.string(),
    replyJson: z.unknown(),
    finishReason: z.string(),
    usage: usageOutput,
  }),
  main: 'reply',
  essentials: ({ prompt }) => String(prompt ?? ''),
});
