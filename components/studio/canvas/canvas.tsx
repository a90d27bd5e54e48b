import './canvas.css';
import { Background, MiniMap, Panel, ReactFlow } from '@xyflow/react';
import { type DragEvent, memo, useMemo, useState } from 'react';
import { Kbd } from '@/components/ui/kbd';
import { boxesOf } from '@/lib/graph/editing/geometry';
import { catalogue } from '@/lib/nodes/catalogue';
import { NODE_TYPE_DATA, useAddNode } from '../commands/use-add-node';
import { colourOf } from '../node-icon';
import { useStudio } from '../state/context';
import { type CanvasEdge, type CanvasNode, dragged, Elements } from './elements';
import { LoopFrame, NodeCard } from './node-card';
import { Toolbar } from './toolbar';
import { useGestures } from './use-gestures';
import { FIT, useSteadyCentre, useView } from './use-view';
import { Wire } from './wire';

const NODE_TYPES = { card: NodeCard, loop: LoopFrame };
const EDGE_TYPES = { wire: Wire };
const PAN_BUTTONS = [1, 2];
const MULTI_SELECT_KEYS = ['Shift', 'Meta', 'Control'];

const miniMapColour = ({ type, data }: CanvasNode) =>
  `color-mix(in srgb, ${colourOf(catalogue.get(data.node.type))} ${type === 'loop' ? 15 : 55}%, transparent)`;

const Furniture = memo(function Furniture() {
  const isBare = useStudio(({ file }) => file.nodes.length <= 1);
  return (
    <>
      {isBare && (
        <Panel position="top-center" className="pointer-events-none mt-16! text-center text-muted">
          Drag from a port, or press <Kbd>A</Kbd>, to add the next step.
        </Panel>
      )}
      <Background gap={20} size={1.2} />
      <Toolbar />
      <MiniMap
        pannable
        zoomable
        width={132}
        height={84}
        nodeBorderRadius={12}
        nodeColor={miniMapColour}
        className="card m-3! overflow-hidden @max-xl:hidden"
      />
    </>
  );
});

export function Canvas() {
  const file = useStudio((state) => state.file);
  const selection = useStudio((state) => state.selection);
  const [elements] = useState(() => new Elements());
  const { drag, handlers } = useGestures();
  const addNode = useAddNode();
  const view = useView();
  useSteadyCentre();

  const nodes = useMemo(() => elements.nodes(file, boxesOf(file, catalogue), selection), [elements, file, selection]);
  const edges = useMemo(() => elements.edges(file, nodes, selection), [elements, file, nodes, selection]);

  function drop(event: DragEvent): void {
    const definition = catalogue.get(event.dataTransfer.getData(NODE_TYPE_DATA));
    if (definition) addNode(definition, { at: view.cardAt({ x: event.clientX, y: event.clientY }) });
  }

  return (
    <ReactFlow<CanvasNode, CanvasEdge>
      aria-label="Canvas"
      className="@container"
      nodes={dragged(nodes, drag)}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      {...handlers}
      onDragOver={(event) => event.dataTransfer.types.includes(NODE_TYPE_DATA) && event.preventDefault()}
      onDrop={drop}
      fitView
      fitViewOptions={FIT}
      minZoom={0.1}
      maxZoom={1.75}
      panOnScroll
      selectionOnDrag
      panOnDrag={PAN_BUTTONS}
      multiSelectionKeyCode={MULTI_SELECT_KEYS}
      selectionKeyCode={null}
      deleteKeyCode={null}
      connectOnClick={false}
      connectionRadius={28}
      zoomOnDoubleClick={false}
      zIndexMode="manual"
      attributionPosition="top-right"
    >
      <Furniture />
    </ReactFlow>
  );
}
