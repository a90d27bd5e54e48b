import clsx from 'clsx';
import { ChevronRight, Sparkles, Wrench } from 'lucide-react';
import type { WorkflowNode } from '@/lib/graph/workflow';
import { formatCount, formatDuration } from '../format';
import { StatusIcon } from '../ui/badge';
import { Cost } from './fact-list';
import { addUsage, combine, type Facts } from './facts';
import { OriginBadge } from './origin-badge';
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

function describe(row: Row, nodes: Nodes): Facts & { title: string; remarks: unknown[] } {
  const { address, step, round, call, children } = row;
  const inner = children.flatMap((child) => child.step ?? []);
  if (round) return { ...round, status: 'succeeded', title: `Round ${passKey(address)}`, remarks: [round.model] };
  if (call) {
    const usage = inner.map((step) => step.usage).reduce(addUsage, null);
    return { ...call, status: call.state, usage, title: call.name, remarks: [call.remark] };
  }
  if (!step) {
    const title = address.endsWith(']') ? `Item ${passKey(address)}` : address;
    return { ...(inner.length > 0 ? combine(inner) : UNKNOWN), title, remarks: [] };
  }
  const label = nodeOf(row, nodes)?.label;
  const pass = /~(\d+)$/.exec(address)?.[1];
  const remarks = [
    label && step.node,
    pass && `pass ${pass}`,
    step.attempts > 1 && formatCount(step.attempts, 'attempt'),
    step.port !== 'out' && step.port && `→ ${step.port}`,
  ];
  return { ...step, title: label || step.node, remarks };
}

const UNKNOWN: Facts = { status: 'running', startedAt: null, durationMs: null, usage: null };

function Bar({ facts: { status, startedAt, durationMs }, span: { from, to } }: { facts: Facts; span: Span }) {
  const start = Date.parse(startedAt ?? '');
  const share = (ms: number) => `${Math.min(Math.max(ms / (to - from || 1), 0), 1) * 100}%`;
  return (
    <span className="flex h-1.5 w-1/4 shrink-0 rounded-full bg-hover @max-md:hidden">
      {startedAt && (
        <>
          <span style={{ width: share(start - from) }} />
          <span
            className="min-w-1.5 shrink-0 rounded-full opacity-75"
            style={{ width: share(durationMs ?? to - start), background: `var(--color-status-${status})` }}
          />
        </>
      )}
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
  const { title, remarks, ...facts } = describe(row, nodes);
  const { status, usage, durationMs } = facts;
  const origin = row.step?.origin ?? 'ran';
  return (
    <>
      <span
        aria-hidden
        onClick={onToggle}
        className="-mr-1.5 grid h-full w-5 shrink-0 place-items-center"
        style={{ marginLeft: row.depth * 14 }}
      >
        {row.children.length > 0 && <ChevronRight className={clsx('size-3.5 text-faint', open && 'rotate-90')} />}
      </span>
      {row.round ? (
        <Sparkles aria-hidden className="size-3.5 shrink-0 text-category-ai" />
      ) : (
        <StatusIcon status={status} />
      )}
      {row.call && <Wrench aria-hidden className="-mr-1 size-3 shrink-0 text-faint" />}
      <span className="min-w-0 flex-1 truncate normal-nums">
        <span className={row.step ? 'font-medium' : 'text-muted'}>{title}</span>{' '}
        <span className="ml-1 text-faint text-xs">{remarks.filter(Boolean).join(' · ')}</span>
      </span>
      <OriginBadge origin={origin} />
      {usage && (
        <>
          <span className="text-faint text-xs @max-2xl:hidden">{formatCount(usage.totalTokens, 'token')}</span>
          <span className="text-right text-muted text-xs @2xl:min-w-20">
            <Cost costUsd={usage.costUsd} />
          </span>
        </>
      )}
      <Bar facts={facts} span={span} />
      <span className="w-18 shrink-0 whitespace-nowrap text-right text-muted text-xs">
        {durationMs !== null && origin === 'ran' && formatDuration(durationMs)}
      </span>
    </>
  );
}
