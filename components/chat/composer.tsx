import { ArrowUp, Square } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { IconButton } from '../ui/button';
import { isSendKey } from './sending';

interface ComposerProps {
  /** A message that is ready to be sent or changed. */
  initial?: string;
  /** If it rejects, the text is put back. */
  onSend: (text: string) => Promise<unknown>;
  /** Given while a reply is under way. */
  onStop: (() => void) | undefined;
  /** Nothing can be sent, though the next message can be typed. */
  held: boolean;
  /** Stands beside the button. */
  children?: ReactNode;
}

export function Composer({ initial = '', onSend, onStop, held, children }: ComposerProps) {
  const [text, setText] = useState(initial);
  const ready = text.trim() !== '' && !held && !onStop;

  function send() {
    if (!ready) return;
    setText('');
    onSend(text).catch(() => setText((since) => (since ? `${text}\n${since}` : text)));
  }

  function press(event: KeyboardEvent) {
    if (!isSendKey(event)) return;
    event.preventDefault();
    event.nativeEvent.stopImmediatePropagation();
    send();
  }

  return (
    <div className="rounded-xl border border-line-strong bg-surface shadow-card has-[textarea:focus]:border-accent">
      <textarea
        // biome-ignore lint/a11y/noAutofocus: a chat is opened in order to type in it.
        autoFocus
        aria-label="Message"
        placeholder="Send a message"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={press}
        className="field-sizing-content block max-h-48 w-full resize-none bg-transparent px-3 pt-2.5 text-base outline-none placeholder:text-faint sm:text-sm"
      />
      <div className="flex items-center gap-1 p-1.5">
        <div className="flex min-w-0 flex-1 items-center gap-1">{children}</div>
        {onStop ? (
          <IconButton
            variant="secondary"
            icon={Square}
            label="Stop"
            className="*:size-3 *:fill-current"
            // It takes the place of Send, so the second half of a double click would land on it.
            onClick={({ detail }) => detail < 2 && onStop()}
          />
        ) : (
          <IconButton variant="primary" icon={ArrowUp} label="Send" shortcut="↵" disabled={!ready} onClick={send} />
        )}
      </div>
    </div>
  );
}
