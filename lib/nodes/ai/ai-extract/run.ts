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

type Config = ConfigOf<typeof aiExtract>;

const schemaOf = ({ schema, fields }: Config) => schema ?? schemaOfInputs(fields);

async function extract(config: Config, step: Step): Promise<unknown> {
  const { text, fields, instructions = '' } = config;
  const schema = schemaOf(config);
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
  if (!onceFor) return { data: await extract(config, step) };
  const data = await step.storedValues.once(onceFor, keepSeconds, () => extract(config, step));
  const violations = validateJson(schemaOf(config), data);
  if (violations.length === 0) return { data };
  const message = `What is stored under "${onceFor}" was extracted with other fields. ${describeViolations(violations)} Give "Once for each key" a new prefix.`;
  throw new MillraceError('INVALID_PARAMETER', message);
});
