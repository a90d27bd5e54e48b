import { useEffect, useState } from 'react';
import { formatCount } from '../format';

const QUIET_MS = 200;
/** Encoding is quadratic in the length of a word, and a text is cut before a space without changing its count much. */
const PIECE = /[\s\S]{1,2000}(?=\s|$)|[\s\S]{1,2000}/g;
const SLICE_MS = 10;

async function tokensIn(text: string, signal: AbortSignal): Promise<number> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  let [count, deadline] = [0, performance.now() + SLICE_MS];
  for (const [piece] of text.matchAll(PIECE)) {
    count += countTokens(piece, { disallowedSpecial: new Set() });
    if (performance.now() < deadline) continue;
    await new Promise((resolve) => setTimeout(resolve));
    signal.throwIfAborted();
    deadline = performance.now() + SLICE_MS;
  }
  return count;
}

export function TokenCount({ text }: { text: string }) {
  const [count, setCount] = useState<number>();
  useEffect(() => {
    const stale = new AbortController();
    const show = (tokens?: number) => stale.signal.aborted || setCount(tokens);
    const timer = setTimeout(() => tokensIn(text, stale.signal).then(show, () => show()), QUIET_MS);
    return () => {
      clearTimeout(timer);
      stale.abort();
    };
  }, [text]);
  if (count === undefined) return null;
  return (
    <span title="As OpenAI’s o200k encoding counts them. Other models differ.">{formatCount(count, 'token')} · </span>
  );
}
