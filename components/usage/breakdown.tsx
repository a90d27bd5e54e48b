import { useState } from 'react';
import type { UsageGroup } from '@/lib/services/usage/schema';
import { setSearchParams } from '../search-params';
import { Button } from '../ui/button';
import type { Metric } from './metrics';
import { DIMENSIONS, type Dimension } from './selection';
import { groupName } from './words';

const SHOWN_AT_FIRST = 8;

interface BreakdownProps {
  dimension: Dimension;
  groups: UsageGroup[];
  metric: Metric;
}

/** A bar for each group. Choosing one narrows the whole page to it. */
export function Breakdown({ dimension, groups, metric }: BreakdownProps) {
  const [showsAll, setShowsAll] = useState(false);
  const ranked = groups.toSorted((a, b) => metric.amount(b) - metric.amount(a));
  const most = (ranked[0] && metric.amount(ranked[0])) || 1;
  const title = `${metric.label} by ${DIMENSIONS[dimension].noun.toLowerCase()}`;
  return (
    <section aria-label={title} className="card min-w-0 p-2">
      <h2 className="px-2 py-1.5 font-medium">{title}</h2>
      {ranked.length === 0 && <p className="px-2 pb-2 text-muted">No model was called.</p>}
      <ul>
        {ranked.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map((group) => (
          <li key={JSON.stringify(group.filter)}>
            <button
              type="button"
              title={groupName(dimension, group)}
              className="grid w-full grid-cols-[minmax(0,1fr)_auto] gap-x-3 gap-y-1 rounded-md px-2 py-1.5 text-left hover:bg-hover"
              onClick={() => setSearchParams(group.filter)}
            >
              <span className="truncate">{groupName(dimension, group)}</span>
              <span className="text-muted tabular-nums">{metric.text(group)}</span>
              <span
                className="col-span-2 h-1 rounded-full"
                style={{ width: `${(100 * metric.amount(group)) / most}%`, background: metric.series[0].colour }}
              />
            </button>
          </li>
        ))}
      </ul>
      {ranked.length > SHOWN_AT_FIRST && (
        <Button variant="ghost" size="sm" className="mt-1" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show all ${ranked.length}`}
        </Button>
      )}
    </section>
  );
}
