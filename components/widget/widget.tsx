import { ChevronDown, MessageCircle } from 'lucide-react';
import { type CSSProperties, useEffect, useLayoutEffect, useMemo, useRef, useState, useSyncExternalStore } from 'react';
import { inkOn } from './colours';
import { type Chat, ChatContext } from './context';
import { Panel } from './panel';
import './widget.css';

/** As in the styles: here the chat takes the whole screen. */
const SMALL = '(max-width: 520px), (max-height: 480px)';

function onVisibilityChange(notify: () => void) {
  document.addEventListener('visibilitychange', notify);
  return () => document.removeEventListener('visibilitychange', notify);
}

/** A phone's keyboard covers a fixed element. Only the visual viewport tells how much is left. */
function fitAboveKeyboard({ style }: HTMLElement) {
  const fit = () => {
    style.setProperty('--height', `${visualViewport?.height}px`);
    style.setProperty('--top', `${visualViewport?.offsetTop}px`);
  };
  fit();
  const until = new AbortController();
  for (const type of ['resize', 'scroll']) visualViewport?.addEventListener(type, fit, { signal: until.signal });
  return () => until.abort();
}

/** The chat, `inline` in its element or behind a button in a corner of the page. */
export function Widget({ visit, look, inline }: Chat & { inline: boolean }) {
  const state = useSyncExternalStore(visit.subscribe, () => visit.state);
  const isVisible = useSyncExternalStore(onVisibilityChange, () => !document.hidden);
  const chat = useMemo(() => ({ visit, look }), [visit, look]);
  const [open, setOpen] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);
  const launcher = useRef<HTMLButtonElement>(null);
  const isShown = inline || open;
  const { expecting = false, answers = 0, seen = 0 } = visit.shelf.read();
  const hasNews = !isShown && answers > seen;

  // Over HTTP/1.1 a browser has six connections to a server, so tabs in the background give theirs up.
  const attends = isVisible && (isShown || expecting);
  useEffect(() => {
    visit.attend(attends);
    return () => visit.attend(false);
  }, [visit, attends]);

  useEffect(() => {
    if (isShown && answers !== seen) visit.shelf.write({ seen: answers });
  }, [visit, isShown, answers, seen]);

  useLayoutEffect(() => {
    const { current } = dialog;
    if (!open || !current) return;
    if (matchMedia(SMALL).matches) current.showModal();
    else {
      current.show();
      current.querySelector<HTMLElement>('.composer textarea')?.focus();
    }
    return fitAboveKeyboard(current);
  }, [open]);

  function close() {
    dialog.current?.close();
    setOpen(false);
    launcher.current?.focus();
  }

  const style = { '--brand': look.colour, '--on-brand': inkOn(look.colour) } as CSSProperties;
  return (
    <ChatContext.Provider value={chat}>
      <div className={`chat ${look.theme} ${look.side}`} style={style} lang="en">
        {inline ? (
          <section className="panel" aria-label={look.title}>
            <Panel state={state} />
          </section>
        ) : (
          <>
            <button
              ref={launcher}
              type="button"
              className={hasNews ? 'launcher news' : 'launcher'}
              aria-label={`Chat: ${look.title}${hasNews ? ', new message' : ''}`}
              aria-expanded={open}
              onClick={open ? close : () => setOpen(true)}
            >
              {open ? <ChevronDown aria-hidden /> : <MessageCircle aria-hidden />}
            </button>
            <dialog
              ref={dialog}
              className="panel"
              aria-label={look.title}
              onClose={() => setOpen(false)}
              onKeyDown={({ key }) => key === 'Escape' && close()}
            >
              {open && <Panel state={state} onClose={close} />}
            </dialog>
          </>
        )}
      </div>
    </ChatContext.Provider>
  );
}
