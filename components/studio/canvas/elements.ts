import type { Edge, Node } from '@xyflow/react';
import { useMemo, useState } from 'react';
import { shallow } from 'zustand/shallow';
import { edgeKey } from '@/lib/graph/editing/edges';
import { type Box, boxesOf, type Point } from '@/lib/graph/editing/geometry';
import { noteKey } from '@/lib/graph/editing/notes';
import type { Problem } from '@/lib/graph/problems';
import { DEFAULT_PORT, type Note, type WorkflowEdge, type WorkflowFile, type WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { describeEdge, titleOf } from '../node-text';
import type { Activity } from '../state/activity';
import type { Selection } from '../state/store';
import { LOOSE, PORT_SIZE, type Port, portIdsOf, portsOn } from './ports';

export type Mark = 'added' | 'removed' | 'changed';

/** All that a canvas shows. Cards and wires read nothing else, so the editor and the viewer draw alike. */
export interface Scene {
  file: WorkflowFile;
  selection: Selection;
  activity?: ReadonlyMap<string, Activity>;
  problems?: ReadonlyMap<string | undefined, Problem[]>;
  /** By node id, edge key and note key. */
  marks?: ReadonlyMap<string, Mark>;
}

type CardData = {
  node: WorkflowNode;
  ports: Port[];
  activity: Activity | undefined;
  mark: Mark | undefined;
  /** Its problems, one to a line. */
  problems: string | undefined;
  isBlocked: boolean;
  holdsNodes: boolean;
};

type WireData = {
  edge: WorkflowEdge;
  mark: Mark | undefined;
  loose: boolean;
  taken: boolean /** The node that it leads to is at work. */;
  flowing: boolean;
  selectedAlone: boolean;
};

export type CardElement = Node<CardData, 'card' | 'loop'>;
export type NoteElement = Node<{ note: Note; mark: Mark | undefined }, 'note'>;
export type CanvasNode = CardElement | NoteElement;
export type CanvasEdge = Edge<WireData, 'wire'>;

/** A drag under way. The file changes only when it ends. */
export interface Drag {
  ids: ReadonlySet<string>;
  by: Point;
}

const UNDER_FRAMES = -1e7;

function createNode(data: CardData, { x, y, width, height }: Box, selected: boolean): CardElement {
  const { node, ports, mark } = data;
  const isLoop = catalogue.get(node.type)?.role === 'loop';
  return {
    id: node.id,
    type: isLoop ? 'loop' : 'card',
    data,
    position: { x, y },
    width,
    height,
    measured: { width, height },
    handles: ports.map((port) => ({
      ...port,
      x: port.x - PORT_SIZE / 2,
      y: port.y - PORT_SIZE / 2,
      width: PORT_SIZE,
      height: PORT_SIZE,
    })),
    selected,
    ariaLabel: `${titleOf(node)} ${node.id}${mark ? `, ${mark}` : ''}`,
    // Frames lie under the edges, the widest lowest, and only their headers take the pointer.
    zIndex: isLoop ? -Math.round(width) : 1,
    style: isLoop ? { pointerEvents: 'none' } : undefined,
  };
}

function wasTaken({ activity }: Scene, { from, to, port = DEFAULT_PORT, slot }: WorkflowEdge): boolean {
  return activity?.has(to) === true && (slot !== undefined || activity.get(from)?.ports.includes(port) === true);
}

/** Turns a scene into React Flow's elements. What has not changed keeps its identity, and so is not drawn again. */
class Elements {
  private readonly knownNodes = new WeakMap<WorkflowNode, CardElement>();
  private readonly knownNotes = new WeakMap<Note, NoteElement>();
  private readonly knownEdges = new WeakMap<WorkflowEdge, CanvasEdge>();

  nodes({ file, selection, activity, problems, marks }: Scene): CardElement[] {
    const boxes = boxesOf(file, catalogue);
    const parents = new Set(file.nodes.map(({ parent }) => parent));
    return [...new Map(file.nodes.map((node) => [node.id, node]))].flatMap(([id, node]) => {
      const box = boxes.get(id);
      if (!box) return [];
      const known = this.knownNodes.get(node);
      const sized = known?.width === box.width && known.height === box.height ? known : undefined;
      const own = problems?.get(id);
      const data: CardData = {
        node,
        ports: sized?.data.ports ?? portsOn(node, box),
        activity: activity?.get(id),
        mark: marks?.get(id),
        problems: own?.map(({ message }) => message).join('\n'),
        isBlocked: own?.some(({ blocking }) => blocking) ?? false,
        holdsNodes: parents.has(id),
      };
      const same = sized && shallow(sized.data, data) ? sized : undefined;
      const selected = selection.has(id);
      if (same?.selected === selected && same.position.x === box.x && same.position.y === box.y) return same;
      const element = createNode(same?.data ?? data, box, selected);
      this.knownNodes.set(node, element);
      return element;
    });
  }

  notes({ file, selection, marks }: Scene): NoteElement[] {
    return [...new Map(file.notes?.map((note) => [noteKey(note), note]))].map(([id, note]) => {
      const known = this.knownNotes.get(note);
      const [selected, mark] = [selection.has(id), marks?.get(id)];
      if (known?.selected === selected && known.data.mark === mark) return known;
      const { position, size, text } = note;
      const element: NoteElement = {
        id,
        type: 'note',
        data: { note, mark },
        position,
        ...size,
        measured: size,
        selected,
        ariaLabel: `Note: ${text.slice(0, 80)}`,
        zIndex: UNDER_FRAMES,
      };
      this.knownNotes.set(note, element);
      return element;
    });
  }

  edges(scene: Scene, nodes: CardElement[]): CanvasEdge[] {
    const { file, selection, marks } = scene;
    const ports = new Map(nodes.map(({ id, data }) => [id, data.ports]));
    const handle = (node: string, type: Port['type'], id: string) =>
      ports.get(node)?.some((port) => port.type === type && port.id === id) ? id : LOOSE;
    return [...new Map(file.edges.map((edge) => [edgeKey(edge), edge]))].flatMap(([id, edge]) => {
      if (!ports.has(edge.from) || !ports.has(edge.to)) return [];
      const wanted = portIdsOf(edge);
      const sourceHandle = handle(edge.from, 'source', wanted.source);
      const targetHandle = handle(edge.to, 'target', wanted.target);
      const selected = selection.has(id);
      const taken = wasTaken(scene, edge);
      const data: WireData = {
        edge,
        mark: marks?.get(id),
        loose: sourceHandle === LOOSE || targetHandle === LOOSE,
        taken,
        flowing: taken && scene.activity?.get(edge.to)?.status === 'running',
        selectedAlone: selected && selection.size === 1,
      };
      const known = this.knownEdges.get(edge);
      const isCurrent =
        known?.selected === selected &&
        known.sourceHandle === sourceHandle &&
        known.targetHandle === targetHandle &&
        shallow(known.data, data);
      if (isCurrent) return known;
      const element: CanvasEdge = {
        id,
        type: 'wire',
        source: edge.from,
        target: edge.to,
        sourceHandle,
        targetHandle,
        selected,
        ariaLabel: `${describeEdge(edge)}${data.mark ? `, ${data.mark}` : ''}`,
        data,
      };
      this.knownEdges.set(edge, element);
      return element;
    });
  }
}

export function useElements({ file, selection, activity, problems, marks }: Scene) {
  const [elements] = useState(() => new Elements());
  return useMemo(() => {
    const scene = { file, selection, activity, problems, marks };
    const nodes = elements.nodes(scene);
    return { nodes: [...nodes, ...elements.notes(scene)], edges: elements.edges(scene, nodes) };
  }, [elements, file, selection, activity, problems, marks]);
}

export function dragged(nodes: CanvasNode[], drag: Drag | undefined): CanvasNode[] {
  if (!drag) return nodes;
  const { ids, by } = drag;
  return nodes.map((node) =>
    ids.has(node.id) ? { ...node, position: { x: node.position.x + by.x, y: node.position.y + by.y } } : node,
  );
}
