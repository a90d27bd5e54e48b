import { MillraceError } from '@/lib/errors';
import { FRAMING_TOKENS, Unacceptable } from './call';

/** OpenAI takes 300,000 tokens in one request. */
const MOST_TOKENS = 280_000;
const LANES = 3;

interface Job {
  texts: string[];
  size: number;
  /** What each text is read together with. */
  addedTokens?: number;
  /** Says which text this is, in an error. */
  name(index: number): string;
  send(batch: string[], start: number, mostTokens: number): Promise<void>;
}

/**
 * Sends all the texts, a few batches at a time. Compatible servers have limits of their own and do not publish them,
 * so a refused batch is halved: that finds the limit, or else the one text at fault.
 */
export async function inBatches({ texts, size, addedTokens = 0, name, send }: Job): Promise<void> {
  const bounds = texts.map((text) => Buffer.byteLength(text) + addedTokens + FRAMING_TOKENS);
  const failures: unknown[] = [];
  let [next, most] = [0, size];

  function endOfBatch(start: number, limit: number): { end: number; tokens: number } {
    let [end, tokens] = [start, 0];
    do tokens += bounds[end++] as number;
    while (end < limit && end - start < most && tokens + (bounds[end] as number) <= MOST_TOKENS);
    return { end, tokens };
  }

  async function sendRange(from: number, to: number): Promise<void> {
    for (let start = from; start < to && failures.length === 0; ) {
      const { end, tokens } = endOfBatch(start, to);
      try {
        await send(texts.slice(start, end), start, tokens);
        start = end;
      } catch (error) {
        if (!(error instanceof Unacceptable)) throw error;
        if (end - start === 1) {
          const which = `It was sent ${name(start)}, of ${texts[start]?.length} characters. If that is more than it reads, split the text.`;
          throw new MillraceError(error.code, `${error.message.replace(/\.?$/, '.')} ${which}`);
        }
        most = Math.min(most, Math.ceil((end - start) / 2));
      }
    }
  }

  async function sendNext(): Promise<void> {
    const start = next;
    next = endOfBatch(start, texts.length).end;
    await sendRange(start, next).catch((error) => failures.push(error));
  }

  async function lane(): Promise<void> {
    while (next < texts.length && failures.length === 0) await sendNext();
  }

  // The first goes alone, so that a wrong key or a low limit is met once. After a failure, those in flight still land.
  if (texts.length > 0) await sendNext();
  await Promise.all(Array.from({ length: LANES }, lane));
  if (failures.length > 0) throw failures[0];
}
