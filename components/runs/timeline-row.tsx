import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import type { WorkflowNode } from '@/lib/graph/workflow';
import type { StepState } from '@/lib/services/runs/schema';
import { formatCost, formatCount, formatDuration } from '../format';
import { StatusIcon } from '../ui/badge';
import { passKey, type Row } from './step-tree';

export type Nodes = ReadonlyMap<string, WorkflowNode>;

/** The run's stretch of time, in epoch milliseconds. */
export interface Span {
  from: number;
  to: number;
}

/** Nothing inside a sub-workflow, whose ids belong to another file. */
function nodeOf(row: Row, nodes: Nodes): WorkflowNode | undefined {
  const node = row.step && nodes.get(row.step.node);
  const holder = row.parent?.step ? row.parent : row.parent?.parent;
  if (!holder) return node;
  return node?.parent && node.parent === nodeOf(holder, nodes)?.id ? node : undefined;
}

function Bar({ step, span: { from, to } }: { step: StepState; span: Span }) {
  const start = Date.parse(step.startedAt);
  const share = (ms: number) => `${Math.min(Math.max(ms / (to - from || 1), 0), 1) * 100}%`;
  return (
    <span className="flex h-1.5 w-1/5 shrink-0 rounded-full bg-hover @max-md:hidden">
      <span style={{ width: share(start - from) }} />
      <span
        className="min-w-1.5 shrink-0 rounded-full opacity-75"
        style={{ width: share(step.durationMs ?? to - start), background: `var(--color-status-${step.status})` }}
      />
    </span>
  );
}

interface RowContentProps {
  row: Row;
  nodes: Nodes;
  span: Span;
  open: boolean;
  onToggle: () => void;
}

export function RowContent({ row, nodes, span, open, onToggle }: RowContentProps) {
  const { step, address, children } = row;
  const label = nodeOf(row, nodes)?.label;
  const round = /~(\d+)$/.exec(address)?.[1];
  return (
    <>
      <span
        aria-hidden
        onClick={onToggle}
        className="-mr-1.5 grid h-full w-5 shrink-0 place-items-center"
        style={{ marginLeft: row.depth * 14 }}
      >
        {children.length > 0 && <ChevronRight className={clsx('size-3.5 text-faint', open && 'rotate-90')} />}
      </span>
      {step ? (
        <>
          <StatusIcon status={step.status} />
          <span className="min-w-0 flex-1 truncate">
            <span className="font-medium">{label || step.node}</span>{' '}
            <span className="ml-1 text-faint text-xs">
              {[
                label && step.node,
                round && `pass ${round}`,
                step.attempts > 1 && formatCount(step.attempts, 'attempt'),
              ]
                .filter(Boolean)
                .join(' · ')}
            </span>
          </span>
          {step.usage && <span className="text-muted text-xs">{formatCost(step.usage.costUsd)}</span>}
          <Bar step={step} span={span} />
          <span className="w-18 shrink-0 whitespace-nowrap text-right text-muted text-xs">
            {step.durationMs !== null && formatDuration(step.durationMs)}
          </span>
        </>
      ) : (
        <span className="truncate text-muted text-xs">Item {passKey(address)}</span>
      )}
    </>
  );
}
