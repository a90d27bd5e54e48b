import { CARD } from '@/lib/graph/editing/geometry';
import type { CanvasNode } from './elements';

const COLUMN = CARD.width + CARD.gapX;
/** With more than this between its first and last cards, the whole is too small to read on a laptop. */
const WIDEST_WHOLE = 5.5 * COLUMN;
const BEGINNING = 3.5 * COLUMN;

/** What the editor first fits into view: all of a workflow, or the beginning of a wide one. */
export function openingNodes(nodes: CanvasNode[]): CanvasNode[] | undefined {
  const cards = nodes.filter(({ type }) => type === 'card');
  const places = cards.map(({ position }) => position.x);
  const left = Math.min(...places);
  if (Math.max(...places) - left < WIDEST_WHOLE) return undefined;
  return nodes.filter(
    ({ position: { x }, width = 0 }) => x >= left - COLUMN && x + width < left + BEGINNING + CARD.width,
  );
}
