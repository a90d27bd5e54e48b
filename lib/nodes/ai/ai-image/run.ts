import { draw } from '@/lib/ai';
import { implement } from '../../runner';
import { wiredModel } from '../ask-model';
import { imageContent, imageFormat } from '../image';
import { aiImage } from './definition';

export const runAiImage = implement(aiImage, async ({ budgetUsd, budgetTokens, ...drawing }, step) => {
  const picture = await draw(wiredModel(step), drawing, { budgetUsd, budgetTokens }, step);
  const content = typeof picture === 'string' ? await imageContent(picture, step) : picture;
  const { extension, mediaType } = imageFormat(content);
  return { file: await step.files.save(`image.${extension}`, mediaType, content) };
});
