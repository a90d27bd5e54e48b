import { useMemo, useState } from 'react';
import { fieldOf } from '@/lib/json';
import { citation, citationsIn } from '@/lib/nodes/knowledge/citations';
import { type Cited, PassageDialog, placeOf } from './passage';

const FOLDED = 5;

const citedBy = (output: unknown) =>
  citation.array().safeParse(fieldOf(output, 'citations')).data ?? citationsIn([output]);

/** The passages in a step's output: an agent's citations, or a search's matches. Each opens. */
export function Citations({ output }: { output: unknown }) {
  const all = useMemo(() => citedBy(output), [output]);
  const [opened, setOpened] = useState<Cited>();
  const [unfolded, setUnfolded] = useState(false);
  if (all.length === 0) return null;
  const row = 'flex w-full gap-2 px-2.5 py-1.5 text-left text-xs -outline-offset-2 hover:bg-hover';
  return (
    <section aria-label="Citations" className="divide-y overflow-hidden rounded-lg border bg-surface">
      {all.slice(0, unfolded ? undefined : FOLDED).map((cited, index) => (
        <button key={cited.id} type="button" className={row} onClick={() => setOpened(cited)}>
          <span className="grid h-4 min-w-4 shrink-0 place-items-center rounded bg-accent-soft font-medium text-accent">
            {index + 1}
          </span>
          <span className="grid min-w-0 grid-cols-1">
            <span className="truncate font-medium">{placeOf(cited)}</span>
            <span className="truncate text-muted">{cited.passage.slice(0, 200)}</span>
          </span>
        </button>
      ))}
      {all.length > FOLDED && (
        <button type="button" className={`${row} text-muted`} onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? 'Show fewer' : `Show all ${all.length}`}
        </button>
      )}
      {opened && <PassageDialog cited={opened} onClose={() => setOpened(undefined)} />}
    </section>
  );
}
