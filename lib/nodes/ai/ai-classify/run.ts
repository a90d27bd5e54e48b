import { Branch, implement } from '../../runner';
import { examine } from '../examine';
import { aiClassify } from './definition';
import { bareLabel, OTHER } from './labels';

export const runAiClassify = implement(aiClassify, async (config, step) => {
  const { text, labels, instructions } = config;
  const task = [
    'Classify a text. Reply with exactly one of these labels, and nothing else:',
    ...labels.map(({ name, description }) => `- ${name}${description ? `: ${description}` : ''}`),
    `- ${OTHER}: none of the above fits`,
    instructions ?? '',
  ].join('\n');
  const { reply, finishReason } = await examine(step, { task, text }, config);
  step.note({ reply });
  // A reply that was cut off may be the start of another label, or of a sentence.
  const answer = finishReason === 'length' ? undefined : bareLabel(reply);
  const category = labels.find(({ name }) => bareLabel(name) === answer)?.name ?? OTHER;
  return new Branch(category, { category, route: category, text });
});
