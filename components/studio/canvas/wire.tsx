import { BaseEdge, EdgeLabelRenderer, type EdgeProps, getBezierPath, getSmoothStepPath } from '@xyflow/react';
import clsx from 'clsx';
import { Plus, RotateCcw, Trash2 } from 'lucide-react';
import { memo, use, useState } from 'react';
import { IconButton } from '@/components/ui/button';
import { removeEdges } from '@/lib/graph/editing/edges';
import { ERROR_PORT } from '@/lib/graph/workflow';
import { EditingContext } from './editing';
import type { CanvasEdge } from './elements';

/** How far above the cards an edge that leads back runs. */
const DETOUR = 64;

function pathOf(props: EdgeProps<CanvasEdge>) {
  const { sourceX, sourceY, targetX, targetY, data } = props;
  if (data?.edge.slot || targetX > sourceX - 20) return getBezierPath(props);
  const centerY = data?.edge.retry ? Math.min(sourceY, targetY) - DETOUR : undefined;
  return getSmoothStepPath({ ...props, centerY, borderRadius: 12, offset: 18 });
}

export const Wire = memo(function Wire(props: EdgeProps<CanvasEdge>) {
  const { id, data } = props;
  const store = use(EditingContext);
  const [hovered, setHovered] = useState(false);
  if (!data) return null;
  const { edge, taken, flowing, loose, mark, selectedAlone } = data;
  const { retry, slot, port } = edge;
  const [path, x, y] = pathOf(props);
  const showsActions = store && (hovered || selectedAlone);
  return (
    <g onPointerEnter={() => setHovered(true)} onPointerLeave={() => setHovered(false)}>
      <BaseEdge
        path={path}
        className={clsx('wire', mark, { slot, retry, taken, flowing, error: port === ERROR_PORT, loose })}
      />
      {(retry || showsActions) && (
        <EdgeLabelRenderer>
          <div
            data-id={id}
            className="wire-label nopan pointer-events-auto absolute z-2 flex items-center rounded-md border bg-raised shadow-card"
            style={{ transform: `translate(-50%, -50%) translate(${x}px, ${y}px)` }}
          >
            {retry && (
              <button
                type="button"
                disabled={!store}
                onClick={() => store?.setState({ selection: new Set([id]) })}
                className="flex h-6 items-center gap-1 px-1.5 font-medium text-[11px] text-warning"
              >
                <RotateCcw aria-hidden className="size-3" />
                Up to {retry.maxPasses} passes
              </button>
            )}
            {showsActions && !slot && (
              <IconButton
                size="sm"
                icon={Plus}
                label="Insert a node here"
                onClick={() =>
                  store.setState({ menu: { kind: 'add', placement: { anchor: { kind: 'edge', key: id } } } })
                }
              />
            )}
            {showsActions && (
              <IconButton
                size="sm"
                icon={Trash2}
                label="Remove this edge"
                onClick={() => store.getState().edit((file) => removeEdges(file, new Set([id])))}
              />
            )}
          </div>
        </EdgeLabelRenderer>
      )}
    </g>
  );
});
