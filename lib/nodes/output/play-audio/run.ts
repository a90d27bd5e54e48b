import { audioFormat } from '../../ai/audio';
import { readAs } from '../../ai/stored-file';
import { implement } from '../../runner';
import { playAudio } from './definition';

export const runPlayAudio = implement(playAudio, async ({ file, caption = '' }, step) => ({
  file: await readAs(file, step, audioFormat),
  caption,
}));
