import type { ChatResult, Message } from '@/lib/ai';
import { MillraceError } from '@/lib/errors';
import type { Step } from '../../runner';

/** The earlier turns that a model is shown. */
export class Recall {
  private leftOut = 0;

  constructor(
    private messages: Message[],
    private readonly step: Step,
  ) {}

  /**
   * When the model cannot hold them all, it is asked again without the older half. A failed turn is not kept,
   * so a conversation that had once outgrown its model would otherwise fail for good.
   */
  async fitted(ask: (earlier: Message[]) => Promise<ChatResult>): Promise<ChatResult> {
    try {
      return await ask(this.messages);
    } catch (error) {
      const starts = this.messages.flatMap(({ role }, index) => (role === 'user' ? index : []));
      if (!(error instanceof MillraceError) || error.code !== 'PROMPT_TOO_LONG' || starts.length === 0) throw error;
      const older = Math.ceil(starts.length / 2);
      this.messages = this.messages.slice(starts[older] ?? this.messages.length);
      this.leftOut += older;
      this.step.note({ memory: `The model could not hold the whole history. Oldest turns left out: ${this.leftOut}.` });
      return this.fitted(ask);
    }
  }
}
