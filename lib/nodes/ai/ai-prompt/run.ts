import { type ChatResult, findJson } from '@/lib/ai';
import { MillraceError } from '@/lib/errors';
import { implement } from '../../runner';
import { askModel } from '../ask-model';
import { loadImage } from '../image';
import { aiPrompt } from './definition';

function notJson({ finishReason }: ChatResult): MillraceError {
  const cut = finishReason === 'length';
  const message = cut
    ? 'The reply was cut off before its JSON was complete. Raise "Longest reply" on the AI Model node, or the budget.'
    : 'The reply is not JSON. Describe the JSON that you want in the prompt, or allow retries.';
  return new MillraceError('INVALID_REPLY', message, { transient: !cut });
}

export const runAiPrompt = implement(aiPrompt, async (config, step) => {
  const { prompt, system, json, image } = config;
  step.note({ prompt });
  const images = image ? [await loadImage(image, step)] : [];
  const messages = [{ role: 'user' as const, content: [...images, { type: 'text' as const, text: prompt }] }];
  const result = await askModel(step, { system, messages, json: json ? {} : undefined }, config);
  const { reply, finishReason, usage } = result;
  if (!json) return { reply, finishReason, usage };

  const found = findJson(reply);
  if (found) return { reply: found.text, replyJson: found.value, finishReason, usage };
  step.note({ reply });
  throw notJson(result);
});
