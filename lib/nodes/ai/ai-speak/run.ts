import { speak } from '@/lib/ai';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { implement } from '../../runner';
import { wiredModel } from '../ask-model';
import { aiSpeak } from './definition';

export const runAiSpeak = implement(aiSpeak, async ({ budgetUsd, budgetTokens, ...speech }, step) => {
  if (speech.text.trim() === '') throw new MillraceError('INVALID_PARAMETER', 'Text: There is nothing to say.');
  if (speech.text.length > LIMITS.speechCharacters) {
    const message = `Text: It is longer than ${LIMITS.speechCharacters} characters. Speak it in parts, with a For each.`;
    throw new MillraceError('INVALID_PARAMETER', message);
  }
  step.note({ said: speech.text });
  const sound = await speak(wiredModel(step), speech, { budgetUsd, budgetTokens }, step);
  return { file: await step.files.save('speech.mp3', 'audio/mpeg', sound) };
});
