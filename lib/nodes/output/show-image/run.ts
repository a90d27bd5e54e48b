import { imageFormat } from '../../ai/image';
import { readAs } from '../../ai/stored-file';
import { implement } from '../../runner';
import { showImage } from './definition';

export const runShowImage = implement(showImage, async ({ file, caption = '' }, step) => {
  const shown = { file: await readAs(file, step, imageFormat), caption };
  step.note({ console: [shown] });
  return shown;
});
