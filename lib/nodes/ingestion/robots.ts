import robotsParser from 'robots-parser';
import { refusal } from '@/lib/documents/download';
import { MillraceError } from '@/lib/errors';
import { readBody } from '@/lib/platform/outbound';
import type { Step } from '../runner';

const AGENT = 'Millrace';
const TIMEOUT_MS = 30_000;
/** RFC 9309 has a crawler read at least this much. */
const MOST_BYTES = 500 * 1024;

export interface Rules {
  allows(url: string): boolean;
  delayMs: number;
}

/** By RFC 9309 a file that is not there allows everything, and one that cannot be reached allows nothing. */
async function fetchRules(url: string, { outbound, signal }: Step): Promise<string> {
  const { status, headers, body } = await outbound.request({ url, timeoutMs: TIMEOUT_MS, signal });
  if (status < 300) return (await readBody(body)).subarray(0, MOST_BYTES).toString();
  body.destroy();
  if (status < 500 && status !== 429) return '';
  const refused = refusal(new URL(url), status, headers);
  throw new MillraceError(refused.code, `${refused.message} No site is crawled without its rules.`, refused);
}

/** Gives the rules for an address. A run reads each origin's once. */
export function robotsOf(step: Step): (url: string) => Promise<Rules> {
  const known = new Map<string, Rules>();
  return async (page) => {
    const url = new URL('/robots.txt', page).href;
    const earlier = known.get(url);
    if (earlier) return earlier;
    const { text } = await step.once(url, async () => ({ text: await fetchRules(url, step) }));
    const robots = robotsParser(url, text);
    const rules = {
      allows: (address: string) => robots.isAllowed(address, AGENT) === true,
      delayMs: Math.ceil((robots.getCrawlDelay(AGENT) ?? 0) * 1000),
    };
    known.set(url, rules);
    return rules;
  };
}
