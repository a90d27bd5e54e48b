import { fieldOf } from '@/lib/json';

/** The text of a result: a model's reply, Message blocks, or a direct output. */
export function textOf(output: unknown): string | undefined {
  return [output, fieldOf(output, 'reply'), fieldOf(output, 'text')].find((value) => typeof value === 'string');
}
