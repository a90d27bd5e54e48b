import { z } from 'zod';

const writtenModel = z
  .record(z.string(), z.unknown())
  .describe('The config of an AI Model node as written, with any `${credential.NAME}` and `${variable.NAME}`.');

export const modelInput = z.strictObject({ model: writtenModel });

export const modelListView = z.object({ items: z.array(z.string()).describe("The provider's model names, sorted.") });

export const modelTestView = z.object({
  model: z.string(),
  milliseconds: z.int().describe('How long the model took to answer.'),
});

export const defaultModelView = z.object({ model: writtenModel.nullable() });

export type ModelListView = z.infer<typeof modelListView>;
export type ModelTestView = z.infer<typeof modelTestView>;
export type DefaultModelView = z.infer<typeof defaultModelView>;
