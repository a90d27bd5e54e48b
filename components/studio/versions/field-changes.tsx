import { useMemo } from 'react';
import type { FieldChange } from '@/lib/graph/diff';
import { piecesOf } from './pieces';

function ChangedValue({ change }: { change: FieldChange }) {
  const pieces = useMemo(() => piecesOf(change), [change]);
  return (
    <dd className="wrap-anywhere mt-0.5 whitespace-pre-wrap rounded-md border bg-sunken px-2 py-1 font-mono text-xs leading-5">
      {pieces.map(({ key, value, added, removed }) => {
        if (added)
          return (
            <ins key={key} className="rounded-sm bg-success-soft px-0.5 text-success no-underline">
              {value}
            </ins>
          );
        if (!removed) return value;
        return (
          <del key={key} className="mr-0.5 rounded-sm bg-danger-soft px-0.5 text-danger">
            {value}
          </del>
        );
      })}
    </dd>
  );
}

export function FieldChanges({ changes }: { changes: FieldChange[] }) {
  const keyed = changes.map((change, key) => ({ change, key }));
  return (
    <dl className="grid grid-cols-1 gap-2 px-3 pb-3 empty:hidden">
      {keyed.map(({ change, key }) => (
        <div key={key}>
          <dt className="wrap-anywhere text-muted text-xs">{change.place.join(' › ')}</dt>
          <ChangedValue change={change} />
        </div>
      ))}
    </dl>
  );
}
