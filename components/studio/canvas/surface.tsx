import './canvas.css';
import { Background, MiniMap, ReactFlow, type ReactFlowProps } from '@xyflow/react';
import { memo } from 'react';
import { catalogue } from '@/lib/nodes/catalogue';
import { colourOf } from '../node-icon';
import type { CanvasEdge, CanvasNode } from './elements';
import { LoopFrame, NodeCard } from './node-card';
import { NoteCard, tintOf } from './note-card';
import { Wire } from './wire';

const NODE_TYPES = { card: NodeCard, loop: LoopFrame, note: NoteCard };
const EDGE_TYPES = { wire: Wire };
export const FIT = { padding: { x: '40px', top: '48px', bottom: '72px' }, maxZoom: 1 } as const;
export const GLIDE = { duration: 180, interpolate: 'linear' } as const;

function miniMapColour({ type, data }: CanvasNode): string {
  const colour = type === 'note' ? tintOf(data.note) : colourOf(catalogue.get(data.node.type));
  return `color-mix(in srgb, ${colour} ${type === 'card' ? 55 : 20}%, transparent)`;
}

export const Overview = memo(function Overview() {
  return (
    <MiniMap
      pannable
      zoomable
      width={132}
      height={84}
      nodeBorderRadius={12}
      nodeColor={miniMapColour}
      className="card m-3! overflow-hidden @max-xl:hidden"
    />
  );
});

/** What the editor's canvas and the viewer have in common. */
export function Surface({ children, ...props }: ReactFlowProps<CanvasNode, CanvasEdge>) {
  return (
    <ReactFlow<CanvasNode, CanvasEdge>
      className="surface @container"
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      fitView
      fitViewOptions={FIT}
      minZoom={0.1}
      maxZoom={1.75}
      selectionKeyCode={null}
      deleteKeyCode={null}
      connectOnClick={false}
      zoomOnDoubleClick={false}
      zIndexMode="manual"
      attributionPosition="top-right"
      {...props}
    >
      <Background gap={24} size={2} />
      {children}
    </ReactFlow>
  );
}
