import { Inbox } from 'lucide-react';
import { LIMITS } from '@/lib/limits';
import type { DeliveryView } from '@/lib/services/channels/schema';
import { useApiList } from '../api/queries';
import { Badge, StatusBadge, type Tone } from '../ui/badge';
import { Link } from '../ui/link';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';

export const REFRESH_MS = 3000;

const OUTCOMES: Record<DeliveryView['outcome'], [string, Tone]> = {
  accepted: ['Accepted', 'success'],
  repeated: ['Repeat', 'neutral'],
  skipped: ['Skipped', 'neutral'],
  refused: ['Refused', 'warning'],
  failed: ['Failed', 'danger'],
};

const COLUMNS: Column<DeliveryView>[] = [
  { title: 'Outcome', cell: ({ outcome }) => <Badge tone={OUTCOMES[outcome][1]}>{OUTCOMES[outcome][0]}</Badge> },
  { title: 'Detail', kind: 'main', cell: ({ detail }) => <p className="wrap-anywhere whitespace-normal">{detail}</p> },
  {
    title: 'Run',
    cell: ({ run }) =>
      run && (
        <Link href={`/runs/${run.id}`} aria-label={`Open the run, ${run.status}`}>
          <StatusBadge status={run.status} />
        </Link>
      ),
  },
  { title: 'When', secondary: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
];

export function Deliveries({ channelId }: { channelId: string }) {
  const query = useApiList<DeliveryView>(`/channels/${channelId}/deliveries`, { refetchInterval: REFRESH_MS });
  const empty = (
    <EmptyState icon={Inbox} title="Nothing has arrived yet">
      The latest {LIMITS.deliveriesLogged} deliveries of each outcome show here, with their runs.
    </EmptyState>
  );
  return (
    <Listing query={query} empty={empty}>
      {(rows) => <Table label="Deliveries" columns={COLUMNS} rows={rows} rowKey={({ id }) => id} />}
    </Listing>
  );
}
