import type { Task } from '@/lib/engine/frame';
import { leadOf } from './foresight';

/** A piece of a run's answer. */
export interface Piece {
  /** Where it stands. At 0 the answer begins anew, and whatever came before it is void. */
  at: number;
  text: string;
  /** Where the part begins that becomes an aside if the model goes on to call a tool. */
  tentativeFrom?: number | undefined;
}

/** `aside` says that the pieces so far were what an agent said on the way to a tool. */
export type AnswerNews = Piece | 'aside';

/** Places what one attempt at a step streams in the run's answer, if that is where it belongs. */
export class Voice {
  private lead: { text: string | undefined } | undefined;
  private length = 0;
  private tentative = false;

  constructor(private readonly task: Task) {}

  say(text: string): Piece | undefined {
    this.lead ??= { text: leadOf(this.task) };
    if (this.lead.text === undefined) return undefined;
    const at = this.length;
    const whole = at === 0 ? this.lead.text + text : text;
    this.length += whole.length;
    return { at, text: whole, tentativeFrom: this.tentative ? this.lead.text.length : undefined };
  }

  /** Gives whether anything had been said. */
  restart(tentative: boolean): boolean {
    const spoke = this.length > 0;
    this.lead = undefined;
    this.length = 0;
    this.tentative = tentative;
    return spoke;
  }
}
