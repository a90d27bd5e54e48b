import { createElement, useEffect } from 'react';
import type { JsonObject } from '@/lib/json';

const SCRIPT = '/chat/widget.js';

/** The real widget, on the live chat, with a look that is not published yet. */
export function Preview({ chat, look }: { chat: string; look: JsonObject }) {
  useEffect(() => {
    if (!document.querySelector(`script[src="${SCRIPT}"]`))
      document.head.append(Object.assign(document.createElement('script'), { src: SCRIPT }));
  }, []);
  return (
    <figure className="grid grid-cols-1 content-start gap-2">
      <div className="h-136 overflow-hidden rounded-2xl border bg-sunken shadow-float">
        {createElement('millrace-chat', { chat, inline: '', look: JSON.stringify(look) })}
      </div>
      <figcaption className="text-center text-muted text-xs">
        Live preview. A message here runs the live version.
      </figcaption>
    </figure>
  );
}
