import { z } from 'zod';
import { useView } from '../uses/schema';

const type = z.enum(['text', 'prompt', 'json']);

const basedOn = z
  .int()
  .min(0)
  .optional()
  .describe('The revision that was edited, or 0 for a new variable. If there is a later one, the answer is 409.');

export const variableInput = z.discriminatedUnion('type', [
  z.strictObject({ type: z.enum(['text', 'prompt']), value: z.string(), basedOn }),
  z.strictObject({
    type: z.literal('json'),
    value: z.unknown().refine((value) => value !== undefined, 'Give a value'),
    basedOn,
  }),
]);

const change = {
  type,
  revision: z.int().describe("Counts the changes to all of the workspace's variables."),
  updatedBy: z.string(),
  updatedAt: z.iso.datetime(),
};

export const variableView = z
  .object({ name: z.string(), value: z.unknown(), ...change, uses: z.array(useView).optional() })
  .meta({ id: 'Variable' });

export const revisionView = z.object({ ...change, deleted: z.boolean() }).meta({ id: 'VariableRevision' });

export const runVariablesView = z.object({
  revision: z.int().describe("The revision of the workspace's variables that the run reads."),
  items: z.array(
    z.object({
      name: z.string(),
      revision: z.int().describe('The change that gave it the value which the run reads.'),
      changedSince: z.boolean(),
    }),
  ),
});

export type VariableInput = z.infer<typeof variableInput>;
export type VariableView = z.infer<typeof variableView>;
export type RevisionView = z.infer<typeof revisionView>;
export type RunVariablesView = z.infer<typeof runVariablesView>;
