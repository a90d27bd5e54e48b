import { useReactFlow, useReactFlowStoreApi } from '@xyflow/react';
import { useEffect, useLayoutEffect, useMemo } from 'react';
import { type Box, boundsOf, CARD, type Point } from '@/lib/graph/editing/geometry';
import { allBoxes } from '@/lib/graph/editing/notes';
import { catalogue } from '@/lib/nodes/catalogue';
import { useSession } from '../state/context';
import { FIT, GLIDE } from './surface';

const MARGIN = 56;

/** The least shift that brings a span into a window. Its start wins if it does not fit. */
function shiftInto(start: number, length: number, room: number): number {
  return Math.max(MARGIN - start, Math.min(0, room - MARGIN - start - length));
}

/** Moves the camera. It reads the file rather than the drawn nodes, so it is right straight after an edit. */
export function useCamera() {
  const flow = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  const { store, view } = useSession();
  const camera = useMemo(() => {
    function boundsOfNodes(ids: Iterable<string>): Box | undefined {
      const boxes = allBoxes(store.getState().file, catalogue);
      const found = [...ids].flatMap((id) => boxes.get(id) ?? []);
      return found.length > 0 ? boundsOf(found) : undefined;
    }
    return {
      fit: () => requestAnimationFrame(() => flow.fitView({ ...FIT, ...GLIDE })),
      zoomIn: () => flow.zoomIn(GLIDE),
      zoomOut: () => flow.zoomOut(GLIDE),
      /** Where a card goes to have its header under a point of the screen. */
      cardAt(screen: Point): Point {
        const { x, y } = flow.screenToFlowPosition(screen);
        return { x: x - CARD.width / 2, y: y - CARD.header / 2 };
      },
      centre(): Point {
        const { width, height } = viewportStore.getState();
        const { x, y, zoom } = flow.getViewport();
        return { x: (width / 2 - x) / zoom - CARD.width / 2, y: (height / 2 - y) / zoom - CARD.header };
      },
      reveal(ids: Iterable<string>): void {
        const box = boundsOfNodes(ids);
        if (!box) return;
        const { width, height } = viewportStore.getState();
        const { x, y, zoom } = flow.getViewport();
        const dx = shiftInto(box.x * zoom + x, box.width * zoom, width);
        const dy = shiftInto(box.y * zoom + y, box.height * zoom, height);
        if (dx || dy) void flow.setViewport({ x: x + dx, y: y + dy, zoom }, GLIDE);
      },
    };
  }, [flow, viewportStore, store]);
  useLayoutEffect(() => view.attach(camera), [view, camera]);
  return camera;
}

/** Keeps the middle of the view in the middle as the panel under the canvas opens and folds. */
export function useSteadyCentre(): void {
  const flow = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  useEffect(
    () =>
      viewportStore.subscribe(({ height, transform: [x, y, zoom] }, before) => {
        if (before.height === 0 || height === before.height) return;
        void flow.setViewport({ x, y: y + (height - before.height) / 2, zoom });
      }),
    [flow, viewportStore],
  );
}
