import { Fragment } from 'react';
import { formatCost, formatCount, formatDuration } from '../format';
import type { Facts } from './facts';

/** Money stands out, and its absence does not. */
export function Cost({ costUsd }: { costUsd: number | null }) {
  return <span className={costUsd === 0 ? undefined : 'money'}>{formatCost(costUsd)}</span>;
}

interface FactListProps extends Partial<Pick<Facts, 'durationMs' | 'usage'>> {
  remarks?: (string | false | null | undefined)[];
}

/** Time, tokens and cost, and then whatever else there is to say. */
export function FactList({ durationMs = null, usage, remarks = [] }: FactListProps) {
  const parts = Object.entries({
    duration: durationMs !== null && formatDuration(durationMs),
    tokens: usage?.totalTokens && formatCount(usage.totalTokens, 'token'),
    cost: usage && <Cost costUsd={usage.costUsd} />,
    remarks: remarks.filter(Boolean).join(' · '),
  }).filter(([, part]) => part);
  return (
    <span className="tabular-nums">
      {parts.map(([name, part], index) => (
        <Fragment key={name}>
          {index > 0 && ' · '}
          {part}
        </Fragment>
      ))}
    </span>
  );
}
