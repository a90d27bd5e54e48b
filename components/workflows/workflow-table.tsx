import { Folder } from 'lucide-react';
import { memo, useState } from 'react';
import type { WorkflowSummary } from '@/lib/services/workflows/schema';
import { Can } from '../accounts/can';
import { formatCount } from '../format';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Link } from '../ui/link';
import { type Column, ROW_LINK, Table } from '../ui/table';
import { Time } from '../ui/time';
import type { Shelf } from './folders';
import { Restore, RowActions } from './row-actions';

/** Rows are drawn a screenful or two at a time, so that a long list opens and filters as quickly as a short one. */
const BATCH = 40;

function State({ publishedVersion, hasChanges }: WorkflowSummary) {
  if (publishedVersion === null) return <Badge>Draft</Badge>;
  return (
    <span className="flex gap-1.5">
      <Badge tone="success">Version {publishedVersion} live</Badge>
      {hasChanges && <Badge className="max-sm:hidden">Edited since</Badge>}
    </span>
  );
}

function columnsFor({ archived, folder: shown }: Shelf, folders: string[]): Column<WorkflowSummary>[] {
  const name: Column<WorkflowSummary> = {
    title: 'Name',
    kind: 'main',
    cell: ({ id, name, description, folder }) => (
      <>
        <div className="flex items-center gap-2">
          {archived ? (
            <span className="truncate font-medium">{name}</span>
          ) : (
            <Link href={`/workflows/${id}`} className={ROW_LINK}>
              {name}
            </Link>
          )}
          {folder && !shown && (
            <span className="flex max-w-40 shrink-0 items-center gap-1 text-faint text-xs max-sm:hidden">
              <Folder aria-hidden className="size-3 shrink-0" />
              <span className="truncate">{folder}</span>
            </span>
          )}
        </div>
        {description && <p className="truncate text-faint text-xs">{description}</p>}
      </>
    ),
  };
  return [
    name,
    ...(archived ? [] : [{ title: 'State', cell: State }]),
    { title: archived ? 'Archived' : 'Edited', secondary: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (workflow) =>
        archived ? (
          <Can right="edit">
            <Restore workflow={workflow} />
          </Can>
        ) : (
          <RowActions workflow={workflow} folders={folders} />
        ),
    },
  ];
}

interface WorkflowTableProps extends Shelf {
  rows: WorkflowSummary[];
  folders: string[];
}

export const WorkflowTable = memo(({ rows, folders, ...shelf }: WorkflowTableProps) => {
  const [count, setCount] = useState(BATCH);
  const showMore = () => setCount(count + BATCH);
  function whenNear(button: HTMLButtonElement | null) {
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && showMore());
    if (button) observer.observe(button);
    return () => observer.disconnect();
  }
  return (
    <>
      <Table
        label="Workflows"
        columns={columnsFor(shelf, folders)}
        rows={rows.slice(0, count)}
        rowKey={({ id }) => id}
      />
      {rows.length > count && (
        <Button ref={whenNear} variant="ghost" className="justify-self-center" onClick={showMore}>
          Show more ({formatCount(rows.length - count)} left)
        </Button>
      )}
    </>
  );
});
