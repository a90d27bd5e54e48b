import { ArrowDown, MessageCircle, SquarePen, X } from 'lucide-react';
import { useFollowing } from '../chat/use-following';
import { Composer } from './composer';
import { useChat } from './context';
import { Message, Said, Typing, Written } from './message';
import { Tool } from './tool';
import { staffOf, type Visit } from './visit';

export function Panel({ state, onClose }: { state: Visit['state']; onClose?: () => void }) {
  const { visit, look } = useChat();
  const { messages, streamed, outgoing, loading, offline, notice, previous } = state;
  const { following, follow, log } = useFollowing(
    outgoing?.key ?? messages.filter(({ kind }) => kind === 'visitor').pop()?.key,
  );
  const staff = staffOf(messages);
  const isNew = messages.length === 0 && !outgoing && !loading;
  const isAnswering = !staff && messages[messages.length - 1]?.reply?.status === 'working';
  /** For a button that goes when it is pressed, and would take the keyboard's focus with it. */
  const once = (act: () => unknown) => () => {
    log.ref.current?.focus();
    act();
  };
  return (
    <>
      <header>
        <span className="mark">
          <MessageCircle aria-hidden />
        </span>
        <div>
          <h1 dir="auto">{look.title}</h1>
          <small role="status">{offline ? 'Reconnecting…' : staff && `You are talking to ${staff}`}</small>
        </div>
        {!isNew && <Tool icon={SquarePen} label="New conversation" onClick={once(() => visit.turnTo(undefined))} />}
        {onClose && <Tool icon={X} label="Close the chat" onClick={onClose} />}
      </header>
      <div {...log} className="log">
        <div>
          {isNew && previous && (
            <button type="button" className="back" onClick={once(() => visit.turnTo(previous))}>
              Back to the previous conversation
            </button>
          )}
          {look.greeting.trim() && (
            <div className="theirs">
              <Said text={look.greeting} />
            </div>
          )}
          {isNew && (
            <div className="starters">
              {[...new Set(look.starters)]
                .filter((text) => text.trim())
                .map((text) => (
                  <button
                    key={text}
                    type="button"
                    className="pill"
                    dir="auto"
                    onClick={once(() => visit.send({ text }))}
                  >
                    {text}
                  </button>
                ))}
            </div>
          )}
          {loading && <Typing />}
          {messages.map((message) => (
            <Message key={message.key} message={message} streamed={streamed[message.position]} />
          ))}
          {outgoing && (
            // It is announced once, when the server has it.
            <div className="mine unsent" aria-live="off">
              <Written text={outgoing.voice ? 'Voice message' : outgoing.text || `${outgoing.file?.name}`} />
              {outgoing.stuck && (
                <button type="button" className="error" onClick={once(() => visit.send())}>
                  Not sent. Try again
                </button>
              )}
            </div>
          )}
        </div>
      </div>
      <footer>
        {!following && <Tool className="tool end" icon={ArrowDown} label="Go to the end" onClick={once(follow)} />}
        {notice && (
          <p role="alert" className="notice">
            {notice}
          </p>
        )}
        <Composer held={outgoing !== undefined || isAnswering} />
      </footer>
    </>
  );
}
