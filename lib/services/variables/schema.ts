import { z } from 'zod';

const VARIABLE_TYPES = ['text', 'prompt', 'json'] as const;

export const variableInput = z.discriminatedUnion('type', [
  z.strictObject({ type: z.enum(['text', 'prompt']), value: z.string() }),
  z.strictObject({
    type: z.literal('json'),
    value: z.unknown().refine((value) => value !== undefined, 'Give a value'),
  }),
]);

export const variableView = z
  .object({ name: z.string(), type: z.enum(VARIABLE_TYPES), value: z.unknown(), updatedAt: z.iso.datetime() })
  .meta({ id: 'Variable' });

export type VariableInput = z.infer<typeof variableInput>;
export type VariableView = z.infer<typeof variableView>;
