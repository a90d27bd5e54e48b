import type { RunVariablesView } from '@/lib/services/variables/schema';
import { useApi } from '../api/queries';
import { Badge } from '../ui/badge';
import { Link } from '../ui/link';
import { Popover } from '../ui/popover';

/** A part of the line under a run's title. Nothing, for a run that reads no variable. */
export function RunVariables({ runId }: { runId: string }) {
  const { data } = useApi<RunVariablesView>(`/runs/${runId}/variables`);
  if (!data?.items.length) return null;
  const trigger = (
    <button type="button" className="link">
      Variables at revision {data.revision}
    </button>
  );
  return (
    <>
      {' · '}
      <Popover
        label="The variables of this run"
        align="start"
        className="w-80 max-w-[calc(100vw-1rem)] p-3"
        trigger={trigger}
      >
        <ul className="grid grid-cols-1 gap-2">
          {data.items.map(({ name, revision, changedSince }) => (
            <li key={name} className="flex items-center justify-between gap-2">
              <Link href={`/variables?name=${name}&revision=${revision}`} className="link truncate">
                {name}, revision {revision}
              </Link>
              {changedSince && <Badge tone="warning">Changed since</Badge>}
            </li>
          ))}
        </ul>
      </Popover>
    </>
  );
}
