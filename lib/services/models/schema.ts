import { z } from 'zod';
import { OFFER_KINDS } from '@/lib/ai/offered';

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

export const offeredModelView = z
  .object({
    name: z.string().describe('The `model` of an AI Model node whose `provider` is `offered`.'),
    kind: z.enum(OFFER_KINDS),
    description: z.string(),
    price: z.object({ inputUsdPerMillion: z.number(), outputUsdPerMillion: z.number() }),
  })
  .meta({ id: 'OfferedModel' });

export type OfferedModelView = z.infer<typeof offeredModelView>;
