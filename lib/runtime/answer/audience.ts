import type { AnswerNews, Piece } from './voice';

/** How much of a reply that may turn out to be an aside is held back from someone who cannot take text back. */
const ASIDE_CHARACTERS = 200;

export interface Listener {
  /** The next piece of the answer. */
  text(piece: string): void;
  /** Removes all the text so far. Leave it out where what was sent cannot be taken back. */
  retract?(): void;
}

/** Keeps what one listener has been shown in step with the answer as it now stands. */
export class Audience {
  private heard = '';
  private shown = '';
  /** How much of the answer stands before what may be an aside. */
  private beforeAside = 0;
  /** What was shown is known to be how `heard` begins. */
  private agrees = true;

  constructor(private readonly listener: Listener) {}

  hear(news: AnswerNews): void {
    if (news === 'aside') this.setAside();
    else this.take(news);
  }

  private take(news: Piece): void {
    if (news.at === 0) this.replace('');
    // Between processes a piece can be lost, or come twice. The end of the run makes up for it.
    if (news.at !== this.heard.length) return;
    this.heard += news.text;
    if (news.tentativeFrom !== undefined && !this.listener.retract) {
      this.beforeAside = news.tentativeFrom;
      if (this.heard.length < this.beforeAside + ASIDE_CHARACTERS) return;
    }
    if (this.agrees && this.shown.length === news.at) this.show(news.text);
    else this.catchUp();
  }

  /** Shows what is missing of the final answer. False if the listener is left with text that is not its beginning. */
  finish(answer: string): boolean {
    this.replace(answer);
    this.catchUp();
    return this.agrees;
  }

  /** For a run that ended with no answer. */
  withdraw(): void {
    this.replace('');
  }

  private setAside(): void {
    if (!this.listener.retract && this.shown.length > this.beforeAside) {
      if (!this.shown.endsWith('\n\n')) this.listener.text('\n\n');
      this.shown = this.shown.slice(0, this.beforeAside);
    }
    this.replace('');
  }

  private replace(text: string): void {
    this.heard = text;
    this.agrees = text.startsWith(this.shown);
    if (this.agrees || !this.listener.retract) return;
    this.listener.retract();
    this.shown = '';
    this.agrees = true;
  }

  private catchUp(): void {
    this.agrees ||= this.heard.startsWith(this.shown);
    if (this.agrees) this.show(this.heard.slice(this.shown.length));
  }

  private show(text: string): void {
    if (text === '') return;
    this.shown += text;
    this.listener.text(text);
  }
}
