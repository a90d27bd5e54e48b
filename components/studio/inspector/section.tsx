import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

export interface SectionProps {
  title: string;
  /** A few words on what is inside. */
  summary?: string;
  /** Opens it whenever this turns true. */
  open?: boolean;
  children: ReactNode;
}

/** Whether something is unfolded. It unfolds by itself whenever `asked` turns true. */
export function useUnfolding(asked = false) {
  const [state, setState] = useState({ asked, shown: asked });
  if (state.asked !== asked) setState({ asked, shown: asked || state.shown });
  return [state.shown, (shown: boolean) => setState({ asked, shown })] as const;
}

export function Section({ title, summary, open, children }: SectionProps) {
  const [shown, setShown] = useUnfolding(open);
  return (
    <section aria-label={title} className="border-t">
      <button
        type="button"
        aria-expanded={shown}
        onClick={() => setShown(!shown)}
        className="group -outline-offset-2 flex h-10 w-full items-center gap-2 px-4 text-left font-medium hover:bg-sunken"
      >
        <span className="shrink-0">{title}</span>
        <span className="min-w-0 flex-1 truncate text-right font-normal text-faint text-xs">{summary}</span>
        <ChevronRight aria-hidden className="size-3.5 text-faint transition-transform group-aria-expanded:rotate-90" />
      </button>
      {shown && <div className="grid grid-cols-1 gap-4 px-4 pt-1 pb-4">{children}</div>}
    </section>
  );
}
