import {
  type Connection,
  type EdgeChange,
  type FinalConnectionState,
  type NodeChange,
  type ReactFlowProps,
  useReactFlow,
} from '@xyflow/react';
import { useMemo, useState } from 'react';
import { toast } from '@/components/ui/toast';
import { canConnect, connect } from '@/lib/graph/editing/edges';
import { type Box, CARD, withContents } from '@/lib/graph/editing/geometry';
import { findNode } from '@/lib/graph/editing/nodes';
import { allBoxes, resizeNote, shiftNotes } from '@/lib/graph/editing/notes';
import { dropNodes, inLine } from '@/lib/graph/editing/placement';
import { catalogue } from '@/lib/nodes/catalogue';
import { useSession } from '../state/context';
import type { CanvasEdge, CanvasNode, Drag } from './elements';
import { anchorAt } from './port-handles';
import { edgeOf } from './ports';

/** Turns what React Flow reports into edits of the file. */
export function useGestures() {
  const { store } = useSession();
  const flow = useReactFlow<CanvasNode, CanvasEdge>();
  const [drag, setDrag] = useState<Drag>();

  const handlers = useMemo(() => {
    const { edit, select } = store.getState();
    /** The boxes as they were when the drag under way began. */
    let boxesAtStart: Map<string, Box> | undefined;

    function applySelection(changes: (NodeChange | EdgeChange)[]): void {
      const toggles = changes.filter((change) => change.type === 'select');
      if (toggles.length === 0) return;
      const selection = new Set(store.getState().selection);
      for (const { id, selected } of toggles) selection[selected ? 'add' : 'delete'](id);
      select(selection);
    }

    function applyMoves(changes: NodeChange[]): void {
      const moves = changes.filter((change) => change.type === 'position');
      const [first] = moves;
      const { file } = store.getState();
      if (!first?.position) return;
      const boxes = boxesAtStart ?? allBoxes(file, catalogue);
      const from = boxes.get(first.id) ?? first.position;
      const ids = moves.map(({ id }) => id);
      const moving = withContents(file, ids);
      // An arrow key's step is smaller than the pull of a neighbour, so only the pointer is pulled into line.
      const byPointer = first.dragging || boxesAtStart;
      const to = byPointer ? inLine(first.position, boxes, moving) : first.position;
      const by = { x: to.x - from.x, y: to.y - from.y };
      boxesAtStart = first.dragging ? boxes : undefined;
      setDrag(first.dragging ? { ids: moving, by } : undefined);
      // Presses of a key add up to one move, and each drag is a move of its own.
      if (!first.dragging && (by.x || by.y))
        edit(() => shiftNotes(dropNodes(file, ids, by, catalogue), moving, by), byPointer ? undefined : `move ${ids}`);
    }

    function applyResizing(changes: NodeChange[]): void {
      for (const { id, resizing, dimensions } of changes.filter((change) => change.type === 'dimensions')) {
        if (resizing && dimensions) edit((file) => resizeNote(file, id, dimensions), `resize ${id}`);
      }
    }

    function allowed(connection: Connection) {
      const edge = edgeOf(connection);
      return edge && canConnect(store.getState().file, edge, catalogue) ? edge : undefined;
    }

    function join(connection: Connection): void {
      const edge = allowed(connection);
      const { file } = store.getState();
      if (edge) edit(() => connect(file, edge));
      else if (findNode(file, connection.source)?.parent !== findNode(file, connection.target)?.parent) {
        toast.error('An edge cannot cross the border of a For each. Connect the loop itself.');
      }
    }

    /** A drag that misses every port joins the card under it, or else adds a node there. */
    function finishLoose(event: MouseEvent | TouchEvent, { isValid, fromHandle }: FinalConnectionState): void {
      const pointer = 'changedTouches' in event ? event.changedTouches[0] : event;
      if (isValid || !fromHandle || !pointer) return;
      const { nodeId, type, id = null } = fromHandle;
      const under = document.elementFromPoint(pointer.clientX, pointer.clientY);
      const other = under?.closest<HTMLElement>('.react-flow__node:not(.react-flow__node-note)')?.dataset.id;
      if (other === nodeId || under?.matches('.port')) return;
      if (other && type === 'source') join({ source: nodeId, sourceHandle: id, target: other, targetHandle: null });
      else if (other) join({ source: other, sourceHandle: null, target: nodeId, targetHandle: id });
      const from = flow.getNode(nodeId);
      const port = from?.type !== 'note' && from?.data.ports.find((own) => own.type === type && own.id === id);
      const anchor = port && anchorAt(nodeId, port);
      if (!anchor || !under?.matches('.react-flow__pane, .note, .note *')) return;
      const { x, y } = flow.screenToFlowPosition({ x: pointer.clientX, y: pointer.clientY });
      const at = anchor.kind === 'slot' ? { x: x - CARD.width / 2, y } : { x, y: y - CARD.header / 2 };
      store.setState({ menu: { kind: 'add', placement: { anchor, at } } });
    }

    return {
      onNodesChange(changeset) {
        applySelection(changeset.toArray());
        applyMoves(changeset.toArray());
        applyResizing(changeset.toArray());
      },
      onEdgesChange: (changeset) => applySelection(changeset.toArray()),
      isValidConnection: ({ source, target, sourceHandle = null, targetHandle = null }) =>
        allowed({ source, target, sourceHandle, targetHandle }) !== undefined,
      onConnect: join,
      onConnectEnd: finishLoose,
      onNodeDoubleClick: (_, { id, type }) =>
        store.setState(type === 'note' ? { writing: id } : { wanted: { field: undefined } }),
    } satisfies ReactFlowProps<CanvasNode, CanvasEdge>;
  }, [store, flow]);

  return { drag, handlers };
}
