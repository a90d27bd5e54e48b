import { implement } from '../../runner';
import { askModel } from '../ask-model';
import { jsonOf } from '../examine';
import { loadImage } from '../image';
import { cached } from './cache';
import { aiPrompt } from './definition';

export const runAiPrompt = implement(aiPrompt, async (config, step) => {
  const { prompt, system, earlier = [], json, image, cacheSeconds } = config;
  step.note({ prompt });
  const images = image ? [await loadImage(image, step)] : [];
  const messages = [
    ...earlier.map(({ role, text }) => ({ role, content: [{ type: 'text' as const, text }] })),
    { role: 'user' as const, content: [...images, { type: 'text' as const, text: prompt }] },
  ];
  const request = { system, messages, json: json ? {} : undefined };

  async function ask() {
    const result = await askModel(step, request, config);
    const { reply, finishReason, usage } = result;
    if (!json) return { reply, finishReason, usage };
    const { text, value } = jsonOf(result, step, 'Describe the JSON that you want in the prompt, or allow retries.');
    return { reply: text, replyJson: value, finishReason, usage };
  }
  return cacheSeconds ? cached(step, request, cacheSeconds, ask) : ask();
});
