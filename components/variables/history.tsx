import { Undo2 } from 'lucide-react';
import { useState } from 'react';
import type { RevisionView, VariableView } from '@/lib/services/variables/schema';
import { useApi, useApiList } from '../api/queries';
import { FieldChanges } from '../studio/versions/field-changes';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Listing } from '../ui/listing';
import { ErrorState, Skeleton } from '../ui/states';
import { Segmented } from '../ui/tabs';
import { Time } from '../ui/time';
import { textOf } from './text';

const VIEWS = [
  { value: 'change', label: 'What changed' },
  { value: 'since', label: 'Changes since' },
  { value: 'whole', label: 'Whole text' },
] as const;

interface HistoryProps {
  variable: VariableView;
  /** The revision to begin on. */
  first: number | undefined;
  /** Left out for a member who may not edit. */
  onRestore: ((earlier: VariableView) => void) | undefined;
}

function Revision({ variable, revision, onRestore }: Omit<HistoryProps, 'first'> & { revision: number }) {
  const [view, setView] = useState<(typeof VIEWS)[number]['value']>('change');
  const path = `/variables/${variable.name}`;
  const chosen = useApi<VariableView>(path, { search: { revision } });
  const previous = useApi<VariableView>(path, { search: { revision: revision - 1 } });
  // A first revision has none before it.
  const error = chosen.error ?? (previous.error?.status === 404 ? null : previous.error);
  if (error) return <ErrorState error={error} onRetry={() => Promise.all([chosen.refetch(), previous.refetch()])} />;
  if (!chosen.data || previous.isPending) return <Skeleton />;

  const { data: shown } = chosen;
  const text = textOf(shown);
  const [before, after] = view === 'since' ? [text, textOf(variable)] : [previous.data && textOf(previous.data), text];
  return (
    <>
      <div className="flex min-h-8 flex-wrap items-center justify-between gap-2 px-3 pb-2">
        <Segmented label="Show" value={view} onChange={setView} options={VIEWS} />
        {onRestore && revision !== variable.revision && (
          <Button icon={Undo2} onClick={() => onRestore(shown)}>
            Restore revision {revision}
          </Button>
        )}
      </div>
      {view === 'whole' || before === undefined || before === after ? (
        <div className="px-3">
          <p className="text-muted text-xs">
            {view !== 'whole' && before === after ? 'The text is the same' : `Revision ${revision}`}
          </p>
          <pre className="wrap-anywhere mt-0.5 whitespace-pre-wrap rounded-md border bg-sunken px-2 py-1 text-xs leading-5">
            {text}
          </pre>
        </div>
      ) : (
        <FieldChanges
          changes={[
            {
              place: [
                view === 'since'
                  ? `From revision ${revision} to now`
                  : `From revision ${previous.data?.revision} to ${revision}`,
              ],
              before,
              after,
            },
          ]}
        />
      )}
    </>
  );
}

export function History({ variable, first, onRestore }: HistoryProps) {
  const query = useApiList<RevisionView>(`/variables/${variable.name}/revisions`);
  const [chosen, setChosen] = useState(first ?? variable.revision);
  return (
    <div className="grid min-h-0 flex-1 grid-cols-1 grid-rows-[auto_minmax(0,1fr)] md:grid-cols-[17rem_minmax(0,1fr)] md:grid-rows-1">
      <div className="grid grid-cols-1 content-start gap-2 overflow-y-auto p-2 max-md:max-h-44 max-md:border-b md:border-r">
        <Listing query={query} empty={null}>
          {(revisions) => (
            <ol aria-label="Revisions">
              {revisions.map(({ revision, updatedBy, updatedAt, deleted }) => (
                <li key={revision}>
                  <button
                    type="button"
                    disabled={deleted}
                    aria-current={revision === chosen}
                    onClick={() => setChosen(revision)}
                    className="w-full rounded-md px-2 py-1.5 text-left not-disabled:hover:bg-hover aria-[current=true]:bg-accent-soft"
                  >
                    <span className="flex items-center gap-2 font-medium">
                      Revision {revision}
                      {revision === variable.revision && <Badge tone="success">Current</Badge>}
                      {deleted && <Badge tone="danger">Deleted</Badge>}
                    </span>
                    <span className="block truncate text-muted text-xs">
                      <Time value={updatedAt} />
                      {updatedBy && ` · ${updatedBy}`}
                    </span>
                  </button>
                </li>
              ))}
            </ol>
          )}
        </Listing>
      </div>
      <section aria-label={`Revision ${chosen}`} className="overflow-y-auto py-3">
        <Revision variable={variable} revision={chosen} onRestore={onRestore} />
      </section>
    </div>
  );
}
