import clsx from 'clsx';
import { Equal } from 'lucide-react';
import { useMemo, useState } from 'react';
import { Badge } from '@/components/ui/badge';
import { EmptyState } from '@/components/ui/states';
import { type Change, type Diff, diff, withRemoved } from '@/lib/graph/diff';
import { layOut } from '@/lib/graph/layout';
import type { WorkflowFile, WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { NodeIcon } from '../node-icon';
import { describeEdge, titleOf } from '../node-text';
import { FlowViewer, type Mark } from '../viewer';
import { FieldChanges } from './field-changes';

const TONES = { added: 'success', removed: 'danger', changed: 'warning' } as const;

function MarkBadge({ mark }: { mark: Mark }) {
  return (
    <Badge tone={TONES[mark]} className="capitalize">
      {mark}
    </Badge>
  );
}

const reveal = (item: HTMLElement | null) => void item?.scrollIntoView({ block: 'nearest' });

interface Selecting {
  selected: string | undefined;
  onSelect(id: string | undefined): void;
}

function ChangedNode({ change, selected, onSelect }: { change: Change<WorkflowNode> } & Selecting) {
  const { key, item, mark, fields } = change;
  const isSelected = selected === key;
  return (
    <li
      ref={isSelected ? reveal : undefined}
      className={clsx('border-b', isSelected && 'shadow-[inset_2px_0_var(--color-accent)]')}
    >
      <button
        type="button"
        aria-pressed={isSelected}
        onClick={() => onSelect(isSelected ? undefined : key)}
        className="flex h-10 w-full items-center gap-2 px-3 text-left -outline-offset-2!"
      >
        <NodeIcon small definition={catalogue.get(item.type)} />
        <span className="min-w-0 flex-1 truncate">
          <span className="font-medium">{titleOf(item)}</span>{' '}
          <span className="font-mono text-faint text-xs">{key}</span>
        </span>
        <MarkBadge mark={mark} />
      </button>
      {(mark !== 'removed' || isSelected) && <FieldChanges changes={fields} />}
    </li>
  );
}

function ChangeList({ changes: { settings, nodes, edges }, ...selecting }: { changes: Diff } & Selecting) {
  if (settings.length + nodes.length + edges.length === 0) {
    return (
      <EmptyState icon={Equal} title="No differences">
        Where nodes stand, and pinned outputs, do not count.
      </EmptyState>
    );
  }
  return (
    <ul>
      {settings.length > 0 && (
        <li className="border-b">
          <p className="flex h-10 items-center justify-between px-3 font-medium">
            The workflow <MarkBadge mark="changed" />
          </p>
          <FieldChanges changes={settings} />
        </li>
      )}
      {nodes.map((change) => (
        <ChangedNode key={change.key} change={change} {...selecting} />
      ))}
      {edges.map(({ key, item, mark, fields }) => (
        <li key={key} className="border-b">
          <p className="flex items-center gap-2 px-3 py-2">
            <span className="wrap-anywhere flex-1 text-muted">{describeEdge(item)}</span>
            <MarkBadge mark={mark} />
          </p>
          <FieldChanges changes={fields} />
        </li>
      ))}
    </ul>
  );
}

/** Two files on one canvas, beside a list of the fields that differ. Without `before`, all of `after` is new. */
export function Comparison({ before, after }: { before: WorkflowFile | undefined; after: WorkflowFile }) {
  const [selected, setSelected] = useState<string>();
  const { changes, file, marks } = useMemo(() => {
    const changes = diff(before ?? { ...after, nodes: [], edges: [] }, after, catalogue);
    const both = withRemoved(after, changes);
    return {
      changes,
      // Another node may stand where a removed one stood.
      file: both.nodes.length > after.nodes.length ? layOut(both, catalogue) : both,
      marks: new Map([...changes.nodes, ...changes.edges].map(({ key, mark }) => [key, mark])),
    };
  }, [before, after]);
  return (
    <div className="flex min-h-0 flex-1 max-lg:flex-col">
      <div className="relative min-h-0 min-w-0 flex-1 bg-canvas">
        <FlowViewer file={file} marks={marks} selected={selected} onSelect={setSelected} />
      </div>
      <section
        aria-label="Changes"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it.
        tabIndex={0}
        className="overflow-y-auto -outline-offset-2! max-lg:h-1/2 max-lg:border-t lg:w-88 lg:border-l"
      >
        <ChangeList changes={changes} selected={selected} onSelect={setSelected} />
      </section>
    </div>
  );
}
