import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, useId, useMemo, useRef, useState } from 'react';
import type { StepState } from '@/lib/services/runs/schema';
import { formatCount } from '../format';
import { Segmented } from '../ui/tabs';
import { keepFailed, nestSteps, type Row, visibleRows } from './step-tree';
import { type Nodes, RowContent, type Span } from './timeline-row';

const ROW_HEIGHT = 34;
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
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  // A pass can hold the keyboard's place although it has nothing to show.
  const [cursor, setCursor] = useState<string>();
  const all = useMemo(() => nestSteps(steps.values()), [steps]);
  const failed = useMemo(() => keepFailed(all), [all]);
  const branches = filter === 'failed' && failed.length > 0 ? failed : all;
  const rows = useMemo(() => visibleRows(branches, folded), [branches, folded]);
  const at = useMemo(() => rows.findIndex(({ address }) => address === (cursor ?? selected)), [rows, cursor, selected]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  const items = list.getVirtualItems();

  function toggle({ address, children }: Row) {
    const next = new Set(folded);
    if (!next.delete(address) && children.length > 0) next.add(address);
    setFolded(next);
  }

  function moveTo(index: number) {
    const row = rows[index];
    if (!row) return;
    setCursor(row.address);
    if (row.step) onSelect(row.address);
    list.scrollToIndex(index);
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[at];
    const isOpen = row && row.children.length > 0 && !folded.has(row.address);
    const action = {
      ArrowDown: () => moveTo(at + 1),
      ArrowUp: () => moveTo(at - 1),
      PageDown: () => moveTo(Math.min(at + 15, rows.length - 1)),
      PageUp: () => moveTo(Math.max(at - 15, 0)),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      ArrowLeft: () => (isOpen ? toggle(row) : row?.parent && moveTo(rows.indexOf(row.parent))),
      ArrowRight: () => (isOpen ? moveTo(at + 1) : row && toggle(row)),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  return (
    <div className="card @container overflow-hidden">
      <div className="flex h-10 items-center justify-between border-b bg-sunken pr-2 pl-3 text-muted text-xs tabular-nums">
        {formatCount(steps.size, 'step')}
        {failed.length > 0 && <Segmented label="Steps to show" value={filter} onChange={setFilter} options={FILTERS} />}
      </div>
      <div
        ref={scroller}
        role="tree"
        aria-label="Steps"
        aria-activedescendant={items.some(({ index }) => index === at) ? `${id}-${at}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        className="group max-h-[min(60vh,40rem)] overflow-y-auto tabular-nums outline-none"
      >
        <div className="relative" style={{ height: list.getTotalSize() }}>
          {items.map(({ index, start }) => {
            const row = rows[index];
            if (!row) return null;
            const open = !folded.has(row.address);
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
                data-cursor={index === at || undefined}
                // A row leaves the page when it scrolls away, and would take the focus with it.
                onFocus={() => scroller.current?.focus({ preventScroll: true })}
                onClick={() => moveTo(index)}
                className="absolute inset-x-0 flex cursor-pointer items-center gap-2 pr-3 pl-1 -outline-offset-2 outline-accent hover:bg-sunken aria-selected:bg-accent-soft group-focus-visible:data-cursor:outline-2"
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
