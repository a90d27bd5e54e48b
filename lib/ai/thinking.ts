export const OPEN = '<think>';
export const CLOSE = '</think>';

/** How many characters at the end of the text could be the start of the tag. */
function overlap(text: string, tag: string): number {
  const tail = text.slice(1 - tag.length);
  const start = tail.lastIndexOf('<');
  return start >= 0 && tag.startsWith(tail.slice(start)) ? tail.length - start : 0;
}

/** Parts `<think>` text from the reply as it arrives, wherever the chunks are cut. */
export class ThinkSplitter {
  private channel: 'reply' | 'reasoning' = 'reply';
  private held = '';
  private replied = false;
  private thought = false;

  constructor(private readonly emit: (channel: 'reply' | 'reasoning', text: string) => void) {}

  write(chunk: string): void {
    let rest = this.held + chunk;
    for (let at = rest.indexOf(this.tag); at >= 0; at = rest.indexOf(this.tag)) {
      this.pass(rest.slice(0, at));
      rest = rest.slice(at + this.tag.length);
      this.channel = this.channel === 'reply' ? 'reasoning' : 'reply';
      this.thought = true;
    }
    const sure = rest.length - overlap(rest, this.tag);
    this.pass(rest.slice(0, sure));
    this.held = rest.slice(sure);
  }

  end(): void {
    this.pass(this.held);
  }

  private get tag(): string {
    return this.channel === 'reply' ? OPEN : CLOSE;
  }

  private pass(text: string): void {
    const leading = this.channel === 'reply' && this.thought && !this.replied;
    const shown = leading ? text.trimStart() : text;
    if (shown === '') return;
    this.replied ||= this.channel === 'reply' && shown.trim() !== '';
    this.emit(this.channel, shown);
  }
}

/** Some chat templates open the tag in the prompt, so the model only closes it, on a line of its own. */
export function closesOnly(text: string): boolean {
  const [open, close] = [text.indexOf(OPEN), text.indexOf(CLOSE)];
  return (open < 0 || open > close) && text[close - 1] === '\n';
}

export function splitThinking(text: string): { reply: string; reasoning: string } {
  const parts = { reply: '', reasoning: '' };
  const [open, close] = [text.indexOf(OPEN), text.indexOf(CLOSE)];
  // A reply that has begun and never closes the tag only mentions it.
  if (close < 0 && (open < 0 || text.slice(0, open).trim() !== '')) return { reply: text, reasoning: '' };

  const splitter = new ThinkSplitter((channel, piece) => {
    parts[channel] += piece;
  });
  if (closesOnly(text)) splitter.write(OPEN);
  splitter.write(text);
  splitter.end();
  return parts;
}
