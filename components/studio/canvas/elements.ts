import type { Edge, Node } from '@xyflow/react';
import { edgeKey } from '@/lib/graph/editing/edges';
import type { Box, Point } from '@/lib/graph/editing/geometry';
import type { WorkflowEdge, WorkflowFile, WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { describeEdge, titleOf } from '../node-text';
import type { Selection } from '../state/store';
import { LOOSE, PORT_SIZE, type Port, portIdsOf, portsOn } from './ports';

export type CanvasNode = Node<{ node: WorkflowNode; ports: Port[] }, 'card' | 'loop'>;
export type CanvasEdge = Edge<{ edge: WorkflowEdge; loose: boolean }, 'wire'>;

/** A drag under way. The file changes only when it ends. */
export interface Drag {
  ids: ReadonlySet<string>;
  by: Point;
}

function createNode(node: WorkflowNode, { x, y, width, height }: Box, selected: boolean): CanvasNode {
  const ports = portsOn(node, { width, height });
  const isLoop = catalogue.get(node.type)?.role === 'loop';
  return {
    id: node.id,
    type: isLoop ? 'loop' : 'card',
    data: { node, ports },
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
    ariaLabel: `${titleOf(node)} ${node.id}`,
    // Frames lie under the edges, the widest lowest, and only their headers take the pointer.
    zIndex: isLoop ? -Math.round(width) : 1,
    style: isLoop ? { pointerEvents: 'none' } : undefined,
  };
}

/** Turns the file into React Flow's elements. What has not changed keeps its identity, and so is not drawn again. */
export class Elements {
  private readonly knownNodes = new WeakMap<WorkflowNode, CanvasNode>();
  private readonly knownEdges = new WeakMap<WorkflowEdge, CanvasEdge>();

  nodes(file: WorkflowFile, boxes: Map<string, Box>, selection: Selection): CanvasNode[] {
    const byId = new Map(file.nodes.map((node) => [node.id, node]));
    return [...byId.values()].flatMap((node) => {
      const box = boxes.get(node.id);
      if (!box) return [];
      const known = this.knownNodes.get(node);
      const selected = selection.has(node.id);
      const isCurrent =
        known?.selected === selected &&
        known.position.x === box.x &&
        known.position.y === box.y &&
        known.width === box.width &&
        known.height === box.height;
      const element = isCurrent ? known : createNode(node, box, selected);
      this.knownNodes.set(node, element);
      return element;
    });
  }

  edges(file: WorkflowFile, nodes: CanvasNode[], selection: Selection): CanvasEdge[] {
    const ports = new Map(nodes.map(({ id, data }) => [id, data.ports]));
    const handle = (node: string, type: Port['type'], id: string) =>
      ports.get(node)?.some((port) => port.type === type && port.id === id) ? id : LOOSE;
    return [...new Map(file.edges.map((edge) => [edgeKey(edge), edge]))].flatMap(([id, edge]) => {
      if (!ports.has(edge.from) || !ports.has(edge.to)) return [];
      const wanted = portIdsOf(edge);
      const sourceHandle = handle(edge.from, 'source', wanted.source);
      const targetHandle = handle(edge.to, 'target', wanted.target);
      const selected = selection.has(id);
      const known = this.knownEdges.get(edge);
      if (known?.selected === selected && known.sourceHandle === sourceHandle && known.targetHandle === targetHandle) {
        return known;
      }
      const element: CanvasEdge = {
        id,
        type: 'wire',
        source: edge.from,
        target: edge.to,
        sourceHandle,
        targetHandle,
        selected,
        ariaLabel: describeEdge(edge),
        data: { edge, loose: sourceHandle === LOOSE || targetHandle === LOOSE },
      };
      this.knownEdges.set(edge, element);
      return element;
    });
  }
}

export function dragged(nodes: CanvasNode[], drag: Drag | undefined): CanvasNode[] {
  if (!drag) return nodes;
  const { ids, by } = drag;
  return nodes.map((node) =>
    ids.has(node.id) ? { ...node, position: { x: node.position.x + by.x, y: node.position.y + by.y } } : node,
  );
}
