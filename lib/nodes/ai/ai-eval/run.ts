import { z } from 'zod';
import { findJson } from '@/lib/ai';
import type { ConfigOf } from '@/lib/graph/node';
import { calculate } from '../../aside';
import { Branch, implement, type Step } from '../../runner';
import { examine } from '../examine';
import { aiEval } from './definition';

type Config = ConfigOf<typeof aiEval>;

// The reason comes first, so that the model has written it by the time it decides.
const VERDICT_SCHEMA = {
  type: 'object' as const,
  properties: { reason: { type: 'string' as const }, pass: { type: 'boolean' as const } },
  required: ['reason', 'pass'],
};
const verdict = z.object({ pass: z.boolean(), reason: z.string().optional() });

/** Why the judge fails the text, or nothing if it passes it. */
async function objections(config: Config, step: Step): Promise<string[]> {
  const task = `Judge whether a text meets all of this rubric. Give your reason briefly.\n\nRubric:\n${config.rubric}`;
  const request = { task, text: config.text, json: { schema: VERDICT_SCHEMA } };
  const { reply, finishReason } = await examine(step, request, config);
  step.note({ verdict: reply });
  // JSON that stands among other words may be quoted from the text that is being judged.
  const found = findJson(reply);
  const alone = found && /^(```(json)?\s*```)?$/i.test(reply.replace(found.text, '').trim());
  const { data } = verdict.safeParse(alone && finishReason !== 'length' ? found.value : undefined);
  if (!data) return ["The judge's verdict could not be read."];
  return data.pass ? [] : [data.reason || 'The text does not meet the rubric.'];
}

export const runAiEval = implement(aiEval, async (config, step) => {
  const reasons = await calculate('brokenAssertions', config, step);
  if (reasons.length === 0 && config.rubric !== undefined) reasons.push(...(await objections(config, step)));
  const passed = reasons.length === 0;
  return new Branch(passed ? 'pass' : 'fail', { text: config.text, passed, reasons, reason: reasons.join(' ') });
});
