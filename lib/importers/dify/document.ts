// Dify's export, as far as every kind of node shares it.
import { z } from 'zod';
import { asText } from '@/lib/json';
import { LIMITS } from '@/lib/limits';

export const text = z
  .unknown()
  .optional()
  .transform((value) => asText(value ?? ''));
export const flag = z.boolean().nullish();
export const amount = z.number().nullish();
export const listOf = <Item extends z.ZodType>(item: Item, most = Number.POSITIVE_INFINITY) =>
  z.preprocess((list) => list ?? [], z.array(item).max(most));
export const rowsOf = <Shape extends z.ZodRawShape>(shape: Shape) => listOf(z.object(shape));
/** An object that may be missing or null, and then has no members. */
export const group = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess((members) => members ?? {}, z.object(shape));
const toggle = group({ enabled: flag });

/** A node's id, then the path to one of its outputs. */
export const selector = listOf(text, 12);
export const namedSelectors = rowsOf({ variable: text, value_selector: selector });

const id = z.union([z.string().min(1), z.number()], { error: 'It needs an id' }).transform(String);

const node = z.object({
  id,
  type: text,
  parentId: text,
  data: z.looseObject({ type: text, title: text, desc: text, iteration_id: text, loop_id: text }),
});
const variables = listOf(
  z.object({ name: text, value_type: text, value: z.unknown().optional() }).transform((variable) => {
    const { value_type: type, value } = variable;
    const isNumberAsText =
      /^(?:number|integer|float)$/.test(type) && typeof value === 'string' && Number.isFinite(Number(value));
    return isNumberAsText ? { ...variable, value: Number(value) } : variable;
  }),
  LIMITS.nodes,
);

export const about = z.object({ app: z.object({ name: text, description: text, mode: z.string() }) });

export const workflow = z.object({
  environment_variables: variables,
  conversation_variables: variables,
  features: group({
    opening_statement: text,
    suggested_questions: listOf(text),
    file_upload: group({ enabled: flag, image: toggle }),
    sensitive_word_avoidance: toggle,
    annotation_reply: toggle,
    speech_to_text: toggle,
    text_to_speech: toggle,
    suggested_questions_after_answer: toggle,
  }),
  graph: z.object({
    nodes: z.array(node).max(LIMITS.nodes + LIMITS.notes),
    edges: listOf(z.object({ source: id, target: id, sourceHandle: text }), LIMITS.edges),
    viewport: z.unknown().optional(),
  }),
});

export type DifyWorkflow = z.output<typeof workflow>;
export type DifyNode = z.output<typeof node>;
