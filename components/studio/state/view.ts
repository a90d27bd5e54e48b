import type { Point } from '@/lib/graph/editing/geometry';

/** What the editor asks of the canvas's camera. */
export interface View {
  fit(): void;
  zoomIn(): void;
  zoomOut(): void;
  /** Where a card goes to be in the middle. */
  centre(): Point;
  reveal(ids: Iterable<string>): void;
}

/** A view that outlives the canvas, which an agent may never load. A canvas that appears later fits itself. */
export function createView() {
  let shown: View | undefined;
  return {
    fit: () => shown?.fit(),
    zoomIn: () => shown?.zoomIn(),
    zoomOut: () => shown?.zoomOut(),
    centre: () => shown?.centre() ?? { x: 0, y: 0 },
    reveal: (ids: Iterable<string>) => shown?.reveal(ids),
    /** Gives the way to let go of it again. */
    attach(camera: View): () => void {
      shown = camera;
      return () => {
        shown = undefined;
      };
    },
  };
}
