import { audioFormat } from '../../ai/audio';
import { readAs } from '../../ai/stored-file';
import { implement } from '../../runner';
import { playAudio } from './definition';

export const runPlayAudio = implement(playAudio, async ({ file, caption = '' }, step) => {
  const shown = { file: await readAs(file, step, audioFormat), caption };
  step.note({ console: [shown] });
  return shown;
});
