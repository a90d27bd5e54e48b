import type { LanguageModelV4GenerateResult } from '@ai-sdk/provider';
import { LRUCache } from 'lru-cache';
import type { Outbound } from '@/lib/platform/outbound';
import type { Endpoint } from './endpoint';
import { CLOSE, closesOnly, OPEN } from './thinking';

/** Families with a chat template that opens `<think>` in the prompt. */
const FAMILIES =
  /(?<![a-z\d])r1(?!\d)|qwq|think|reason|qwen-?3\.[5-9]|deepseek-?v(?:3\.[1-9]|[4-9])|glm-?(?:z1|4\.[7-9]|[5-9])|minimax-?m|nemotron|exaone/i;

/** How models begin to reason. Answers begin so too, and all that such an answer loses is its streaming. */
const OPENING =
  /^(?:(?:ok(?:ay)?|alright|all right|hm+|so|well|wait|first|got|let|we|i|user|thinking|analy[sz]\w*|here's a thinking|the (?:user|question|problem))\b|(?:the|here)\s*$|嗯|好的|首先|用户|我)/i;

/** `lately not` is a model that has reasoned before, and did not in its last reply. */
type Habit = 'reasons' | 'lately not' | 'never';

/** By what looks the address up, since one address can be another server for another workspace. */
const seen = new WeakMap<Outbound['addressOf'], LRUCache<string, Habit>>();

/**
 * Whether a model's text begins in the middle of its reasoning. The text gives no sign of that until the tag closes,
 * so it is told from the model's earlier replies, or else from its name and the first word.
 */
export class ThinkHabit {
  private readonly key: string;
  private readonly isOfFamily: boolean;
  private readonly known: LRUCache<string, Habit> | undefined;
  private readonly habit: Habit | undefined;
  private readonly opensInPrompt: boolean;

  constructor({ addressOf }: Outbound, { provider, baseUrl, model }: Endpoint) {
    this.key = `${provider} ${baseUrl} ${model}`;
    if (!seen.has(addressOf)) seen.set(addressOf, new LRUCache({ max: 100 }));
    const setsReasoningApart = provider === 'anthropic' || (provider === 'openai' && !baseUrl);
    this.known = setsReasoningApart ? undefined : seen.get(addressOf);
    this.habit = this.known ? this.known.get(this.key) : 'never';
    this.isOfFamily = this.known !== undefined && FAMILIES.test(model);
    this.opensInPrompt = this.habit ? this.habit === 'reasons' : this.isOfFamily;
  }

  readonly beginsReasoning = (firstPiece: string) =>
    this.opensInPrompt || (this.habit !== 'never' && OPENING.test(firstPiece));

  /** Learns from a reply, and gives it with the tag that the prompt had opened. A forced format may suppress reasoning. */
  read(result: LanguageModelV4GenerateResult, hasFormat: boolean): LanguageModelV4GenerateResult {
    const { content, finishReason } = result;
    const first = content.find((part) => part.type === 'text');
    if (!first || content.some((part) => part.type === 'reasoning' && part.text !== '')) return result;
    const { text } = first;
    if (text.trimStart().startsWith(OPEN)) return result;

    const isCutOff = finishReason.unified === 'length' && !hasFormat;
    if (closesOnly(text) || (this.opensInPrompt && (text.includes(CLOSE) || isCutOff))) {
      if (text.includes(CLOSE)) this.known?.set(this.key, 'reasons');
      return { ...result, content: content.map((part) => (part === first ? { ...first, text: OPEN + text } : part)) };
    }
    const isPlain = finishReason.unified === 'stop' && !hasFormat && content.length === 1;
    const hasReasoned = (this.known?.get(this.key) ?? 'never') !== 'never';
    // Some of the families reason in one reply and not in the next.
    if (isPlain && !(this.isOfFamily && hasReasoned)) this.known?.set(this.key, hasReasoned ? 'lately not' : 'never');
    return result;
  }
}
