import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react';
import { Badge } from '@/components/ui/badge';
import type { Problem } from '@/lib/graph/problems';
import { useSession, useStudio } from '../state/context';

const MOST_SHOWN = 100;

export function Checks() {
  const { store, view } = useSession();
  const problems = useStudio((state) => state.problems);
  if (problems.length === 0) {
    return (
      <p className="flex h-full items-center justify-center gap-2 text-muted">
        <CircleCheck aria-hidden className="size-4 text-success" />
        Every check passes. The workflow can be tested and published.
      </p>
    );
  }

  function show({ node, field }: Problem): void {
    if (node === undefined) {
      store.setState({ menu: { kind: 'add' } });
      return;
    }
    store.setState({ selection: new Set([node]), tab: 'settings', wanted: field ? { field } : undefined });
    view.reveal([node]);
  }

  const sorted = problems.toSorted((a, b) => Number(b.blocking) - Number(a.blocking));
  return (
    <ul aria-label="Problems" className="p-1.5">
      {sorted.slice(0, MOST_SHOWN).map((problem) => {
        const Icon = problem.blocking ? CircleAlert : TriangleAlert;
        return (
          <li key={`${problem.node} ${problem.message}`}>
            <button
              type="button"
              onClick={() => show(problem)}
              className="flex w-full items-start gap-2 rounded-md px-2.5 py-1.5 text-left hover:bg-hover"
            >
              <Icon
                aria-hidden
                className={`mt-0.75 size-3.5 shrink-0 ${problem.blocking ? 'text-danger' : 'text-warning'}`}
              />
              <span className="wrap-anywhere min-w-0 flex-1">
                {problem.node && <code className="mr-2 text-muted text-xs">{problem.node}</code>}
                {problem.message}
              </span>
              <Badge tone={problem.blocking ? 'danger' : 'warning'}>{problem.blocking ? 'Blocking' : 'Warning'}</Badge>
            </button>
          </li>
        );
      })}
      {sorted.length > MOST_SHOWN && <li className="px-8 py-1.5 text-faint">and {sorted.length - MOST_SHOWN} more</li>}
    </ul>
  );
}
