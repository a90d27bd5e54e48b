import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface SectionProps {
  title: string;
  /** A few words on what is inside. */
  summary?: string;
  /** Opens it whenever this turns true. */
  open?: boolean;
  children: ReactNode;
}

export function Section({ title, summary, open = false, children }: SectionProps) {
  const [state, setState] = useState({ asked: open, shown: open });
  if (state.asked !== open) setState({ asked: open, shown: open || state.shown });
  return (
    <section aria-label={title} className="border-t">
      <button
        type="button"
        aria-expanded={state.shown}
        onClick={() => setState({ ...state, shown: !state.shown })}
        className="group -outline-offset-2 flex h-10 w-full items-center gap-2 px-4 text-left font-medium hover:bg-sunken"
      >
        <span className="shrink-0">{title}</span>
        <span className="min-w-0 flex-1 truncate text-right font-normal text-faint text-xs">{summary}</span>
        <ChevronRight aria-hidden className="size-3.5 text-faint transition-transform group-aria-expanded:rotate-90" />
      </button>
      {state.shown && <div className="grid grid-cols-1 gap-4 px-4 pt-1 pb-4">{children}</div>}
    </section>
  );
}
