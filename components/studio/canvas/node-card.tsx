import type { NodeProps } from '@xyflow/react';
import clsx from 'clsx';
import { CircleAlert, Pin, Plus, TriangleAlert } from 'lucide-react';
import { memo, use } from 'react';
import { Badge } from '@/components/ui/badge';
import { CARD, FRAME } from '@/lib/graph/editing/geometry';
import { catalogue } from '@/lib/nodes/catalogue';
import { NodeIcon } from '../node-icon';
import { titleOf } from '../node-text';
import { ActivityLine } from './activity-line';
import { EditingContext } from './editing';
import type { CardElement } from './elements';
import { Essentials } from './essentials';
import { PortHandles } from './port-handles';

type Data = CardElement['data'];

function ProblemMark({ problems, isBlocked }: Data) {
  if (!problems) return null;
  const Icon = isBlocked ? CircleAlert : TriangleAlert;
  return (
    <span role="img" aria-label={problems} title={problems} className={isBlocked ? 'text-danger' : 'text-warning'}>
      <Icon aria-hidden className="size-4" />
    </span>
  );
}

const MARK_TONES = { added: 'success', removed: 'danger', changed: 'warning' } as const;

function DiffMark({ mark }: Data) {
  return (
    mark && (
      <Badge tone={MARK_TONES[mark]} className="absolute right-0 bottom-full mb-1 capitalize">
        {mark}
      </Badge>
    )
  );
}

function Header(data: Data) {
  const { node } = data;
  return (
    <div className="flex min-w-0 items-center gap-2.5 px-3" style={{ height: CARD.header }}>
      <NodeIcon definition={catalogue.get(node.type)} />
      <div className="min-w-0 flex-1">
        <div className="truncate font-medium leading-4">{titleOf(node)}</div>
        <div className="truncate font-mono text-[11px] text-faint leading-4">{node.id}</div>
      </div>
      {node.pin && (
        <span
          role="img"
          aria-label="Pinned"
          title="Test runs take its pinned output, and do not run it."
          className="text-accent"
        >
          <Pin aria-hidden className="size-3.5 fill-current" />
        </span>
      )}
      <ProblemMark {...data} />
      <DiffMark {...data} />
    </div>
  );
}

const sameLook = (a: NodeProps<CardElement>, b: NodeProps<CardElement>) => a.data === b.data;

export const NodeCard = memo(function NodeCard({ data }: NodeProps<CardElement>) {
  const { node, ports, activity, mark } = data;
  const definition = catalogue.get(node.type);
  return (
    <div
      data-status={activity?.status}
      data-mark={mark}
      className={clsx('node bg-raised shadow-card', definition?.carries && 'carrier')}
    >
      {activity && <ActivityLine activity={activity} />}
      <Header {...data} />
      <p className="truncate px-3 text-muted text-xs">
        <Essentials node={node} />
      </p>
      <PortHandles node={node.id} ports={ports} />
    </div>
  );
}, sameLook);

export const LoopFrame = memo(function LoopFrame({ data }: NodeProps<CardElement>) {
  const { node, ports, activity, mark, holdsNodes } = data;
  const store = use(EditingContext);
  const anchor = { kind: 'inside', node: node.id } as const;
  return (
    <div data-status={activity?.status} data-mark={mark} className="node bg-category-logic/4">
      {activity && <ActivityLine activity={activity} />}
      <div className="pointer-events-auto flex items-center justify-between rounded-t-[inherit] border-b bg-raised">
        <Header {...data} />
        <p className="min-w-0 flex-1 truncate px-3 text-right text-muted text-xs">
          <Essentials node={node} />
        </p>
      </div>
      {store && !holdsNodes && (
        <button
          type="button"
          onClick={() => store.setState({ menu: { kind: 'add', placement: { anchor } } })}
          className="nodrag pointer-events-auto absolute flex items-center justify-center gap-1.5 rounded-lg border border-line-strong border-dashed text-muted text-xs hover:bg-hover"
          style={{ inset: FRAME.side, top: FRAME.top }}
        >
          <Plus aria-hidden className="size-3.5" />
          Add or drag a node here
        </button>
      )}
      <PortHandles node={node.id} ports={ports} />
    </div>
  );
}, sameLook);
