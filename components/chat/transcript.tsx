import { ArrowDown } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { IconButton } from '../ui/button';

const NEAR_END = 32;

/** Keeps the end in view as it grows, unless the reader has scrolled up. A new `anchor` brings it back. */
export function Transcript({ anchor, children }: { anchor: unknown; children: ReactNode }) {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [away, setAway] = useState({ anchor, is: false });
  const following = !(away.is && away.anchor === anchor);

  useEffect(() => {
    if (!following || !content.current) return;
    const observer = new ResizeObserver(() => scroller.current?.scrollTo({ top: scroller.current.scrollHeight }));
    observer.observe(content.current);
    return () => observer.disconnect();
  }, [following]);

  function track({ scrollTop, scrollHeight, clientHeight }: HTMLElement) {
    const atEnd = scrollHeight - scrollTop - clientHeight < NEAR_END;
    if (atEnd || scrollTop < lastTop.current) setAway({ anchor, is: !atEnd });
    lastTop.current = scrollTop;
  }

  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={scroller}
        role="log"
        aria-label="Conversation"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        tabIndex={0}
        onScroll={({ currentTarget }) => track(currentTarget)}
        className="relative h-full overflow-y-auto -outline-offset-2"
      >
        <div ref={content} className="grid grid-cols-1 gap-5 p-4">
          {children}
        </div>
      </div>
      {!following && (
        <IconButton
          variant="secondary"
          icon={ArrowDown}
          label="Go to the end"
          onClick={() => setAway({ anchor, is: false })}
          className="absolute inset-x-0 bottom-2 mx-auto rounded-full!"
        />
      )}
    </div>
  );
}
