import { MillraceError } from '@/lib/errors';
import { acceptInput } from '@/lib/graph/inputs';
import type { ConfigOf } from '@/lib/graph/node';
import { fieldOf, isObject } from '@/lib/json';
import { describeViolations, inlineRefs, schemaOfInputs, validateJson } from '@/lib/schema';
import { implement, type Step } from '../../runner';
import { examine, jsonOf } from '../examine';
import { aiExtract } from './definition';

const TASK = 'Extract data from a text. Use only what the text says, and leave out optional values that it lacks.';

/** Only the fields that were asked for. Models write null for a value that they did not find. */
function found(value: unknown, fields: { name: string }[]): unknown {
  if (!isObject(value)) return value;
  const entries = fields.map(({ name }) => [name, fieldOf(value, name) ?? null]);
  return Object.fromEntries(entries.filter(([, member]) => member !== null));
}

async function extract(config: ConfigOf<typeof aiExtract>, step: Step): Promise<unknown> {
  const { text, fields, instructions = '' } = config;
  const schema = config.schema ?? schemaOfInputs(fields);
  const request = { task: `${TASK}\n${instructions}`, text, json: { schema: inlineRefs(schema) } };
  const result = await examine(step, request, config);
  const { value } = jsonOf(result, step, 'Allow retries, or choose a stronger model.');
  const data = config.schema ? value : found(value, fields);

  const violations = validateJson(schema, data);
  if (violations.length === 0) return config.schema ? data : acceptInput(fields, data);
  step.note({ reply: result.reply });
  const message = `The reply does not fit what was asked for. ${describeViolations(violations)} Allow retries, or make optional what the text may lack.`;
  throw new MillraceError('INVALID_REPLY', message, { transient: true });
}

// The key is looked up in the step that pays, so a run that is resumed sees what others have stored since it stopped.
export const runAiExtract = implement(aiExtract, async (config, step) => {
  const { onceFor, keepSeconds } = config;
  const work = () => extract(config, step);
  return { data: await (onceFor ? step.storedValues.once(onceFor, keepSeconds, work) : work()) };
});
