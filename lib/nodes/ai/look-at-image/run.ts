import { implement } from '../../runner';
import { askModel } from '../ask-model';
import { loadImage } from '../image';
import { lookAtImage } from './definition';

export const runLookAtImage = implement(lookAtImage, async (config, step) => {
  const content = [await loadImage(config.image, step), { type: 'text' as const, text: config.prompt }];
  const { reply, finishReason, usage } = await askModel(step, { messages: [{ role: 'user', content }] }, config);
  return { reply, finishReason, usage };
});
