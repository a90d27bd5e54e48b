import { useVirtualizer } from '@tanstack/react-virtual';
import { FoldVertical, UnfoldVertical } from 'lucide-react';
import { type KeyboardEvent, useEffect, useId, useMemo, useRef, useState } from 'react';
import type { StepState } from '@/lib/services/runs/schema';
import { formatCount } from '../format';
import { IconButton } from '../ui/button';
import { Segmented } from '../ui/tabs';
import { isOpen, keepFailed, nestSteps, type Row, visibleRows } from './step-tree';
import { type Nodes, RowContent, type Span } from './timeline-row';

const ROW_HEIGHT = 32;
const FILTERS = [
  { value: 'all', label: 'All' },
  { value: 'failed', label: 'Failed' },
] as const;

interface TimelineProps {
  steps: ReadonlyMap<string, StepState>;
  nodes: Nodes;
  span: Span;
  selected: string | undefined;
  onSelect: (address: string) => void;
}

export function Timeline({ steps, nodes, span, selected, onSelect }: TimelineProps) {
  const id = useId();
  const [filter, setFilter] = useState<'all' | 'failed'>('all');
  const [toggled, setToggled] = useState<ReadonlySet<string>>(new Set());
  const all = useMemo(() => nestSteps(steps.values()), [steps]);
  const failed = useMemo(() => keepFailed(all), [all]);
  const branches = filter === 'failed' && failed.length > 0 ? failed : all;
  const rows = useMemo(() => visibleRows(branches, toggled), [branches, toggled]);
  const holders = branches.flatMap(({ address, children }) => (children.length > 0 ? [address] : []));
  const allFolded = holders.every((address) => toggled.has(address));
  const at = useMemo(() => rows.findIndex(({ address }) => address === selected), [rows, selected]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  const items = list.getVirtualItems();

  // Not on every change of the rows: those that arrive must not pull the reader back.
  useEffect(() => {
    if (at >= 0) list.scrollToIndex(at);
  }, [selected, filter]);

  function toggle({ address, children }: Row) {
    const next = new Set(toggled);
    if (!next.delete(address) && children.length > 0) next.add(address);
    setToggled(next);
  }

  function moveTo(index: number) {
    const row = rows[index];
    if (!row) return;
    onSelect(row.address);
    list.scrollToIndex(index);
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[at];
    const open = row && isOpen(row, toggled);
    const action = {
      ArrowDown: () => moveTo(at + 1),
      ArrowUp: () => moveTo(at - 1),
      PageDown: () => moveTo(Math.min(at + 15, rows.length - 1)),
      PageUp: () => moveTo(Math.max(at - 15, 0)),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      ArrowLeft: () => (open ? toggle(row) : row?.parent && moveTo(rows.indexOf(row.parent))),
      ArrowRight: () => (open ? moveTo(at + 1) : row && toggle(row)),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  return (
    <div className="@container flex h-full flex-col">
      <div className="flex h-9 shrink-0 items-center gap-2 border-b bg-sunken pr-2 pl-4 text-muted text-xs tabular-nums">
        <span className="flex-1">{formatCount(steps.size, 'step')}</span>
        {failed.length > 0 && <Segmented label="Steps to show" value={filter} onChange={setFilter} options={FILTERS} />}
        {holders.length > 0 && (
          <IconButton
            size="sm"
            icon={allFolded ? UnfoldVertical : FoldVertical}
            label={allFolded ? 'Unfold all' : 'Fold all'}
            onClick={() => setToggled(new Set(allFolded ? [] : holders))}
          />
        )}
      </div>
      <div
        ref={scroller}
        role="tree"
        aria-label="Steps"
        aria-activedescendant={items.some(({ index }) => index === at) ? `${id}-${at}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        className="group min-h-0 flex-1 overflow-y-auto tabular-nums outline-none"
      >
        <div className="relative" style={{ height: list.getTotalSize() }}>
          {items.map(({ index, start }) => {
            const row = rows[index];
            if (!row) return null;
            const open = isOpen(row, toggled);
            return (
              // biome-ignore lint/a11y/useKeyWithClickEvents: the tree takes the keys.
              <div
                key={row.address}
                id={`${id}-${index}`}
                role="treeitem"
                tabIndex={-1}
                aria-level={row.depth + 1}
                aria-selected={row.address === selected}
                aria-expanded={row.children.length > 0 ? open : undefined}
                // A row leaves the page when it scrolls away, and would take the focus with it.
                onFocus={() => scroller.current?.focus({ preventScroll: true })}
                onClick={() => moveTo(index)}
                className="absolute inset-x-0 flex cursor-pointer items-center gap-2 pr-3 pl-1 -outline-offset-2 outline-accent hover:bg-sunken aria-selected:bg-accent-soft group-focus-visible:aria-selected:outline-2"
                style={{ top: start, height: ROW_HEIGHT }}
              >
                <RowContent row={row} nodes={nodes} span={span} open={open} onToggle={() => toggle(row)} />
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
