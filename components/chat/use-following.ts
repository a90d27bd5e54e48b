import { type UIEvent, useEffect, useRef, useState } from 'react';

const NEAR_END = 32;

/** Keeps the end of a scroller in view as it grows, unless the reader has scrolled up. A new `anchor` brings it back. */
export function useFollowing(anchor: unknown) {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [away, setAway] = useState({ anchor, is: false });
  const following = !(away.is && away.anchor === anchor);

  useEffect(() => {
    const { current } = scroller;
    if (!following || !current) return;
    const observer = new ResizeObserver(() => current.scrollTo({ top: current.scrollHeight }));
    for (const element of [current, ...current.children]) observer.observe(element);
    return () => observer.disconnect();
  }, [following]);

  function onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent) {
    const atEnd = scrollHeight - scrollTop - clientHeight < NEAR_END;
    if (atEnd || scrollTop < lastTop.current) setAway({ anchor, is: !atEnd });
    lastTop.current = scrollTop;
  }

  return {
    following,
    follow: () => setAway({ anchor, is: false }),
    /** For the scroller. The keyboard must be able to scroll it. */
    log: { ref: scroller, onScroll, role: 'log', 'aria-label': 'Conversation', tabIndex: 0 },
  };
}
