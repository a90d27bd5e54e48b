import { transcribe } from '@/lib/ai';
import { MillraceError } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';
import { implement } from '../../runner';
import { wiredModel } from '../ask-model';
import { audioFormat } from '../audio';
import { readStored } from '../stored-file';
import { aiTranscribe } from './definition';

export const runAiTranscribe = implement(aiTranscribe, async ({ audio, language, prompt, ...budget }, step) => {
  const { id, content } = await readStored(audio, step);
  step.note({ recording: id });
  if (content.length > LIMITS.audioBytes) {
    const message = `The audio is larger than ${formatBytes(LIMITS.audioBytes)}. Compress it, or split it.`;
    throw new MillraceError('INVALID_AUDIO', message);
  }
  const recording = { content, format: audioFormat(content), language, prompt };
  return { text: await transcribe(wiredModel(step), recording, budget, step) };
});
