import { Panel, ReactFlowProvider } from '@xyflow/react';
import { type DragEvent, type KeyboardEvent, memo, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Kbd } from '@/components/ui/kbd';
import { fitsAnchor } from '@/lib/graph/editing/adding';
import type { Size } from '@/lib/graph/editing/geometry';
import { noteKey, notesIn, resizeNote } from '@/lib/graph/editing/notes';
import { catalogue } from '@/lib/nodes/catalogue';
import { NODE_TYPE_DATA, useAddNode } from '../commands/use-add-node';
import { useCommands } from '../commands/use-commands';
import { useSession, useStudio } from '../state/context';
import { ContextMenu } from './context-menu';
import { EditingContext } from './editing';
import { dragged, useElements } from './elements';
import { openingNodes } from './opening';
import { FIT, Overview, Surface } from './surface';
import { Toolbar } from './toolbar';
import { useCamera, useSteadyCentre } from './use-camera';
import { useGestures } from './use-gestures';

const PAN_BUTTONS = [1];
const MULTI_SELECT_KEYS = ['Shift', 'Meta', 'Control'];

const GROWTH: Record<string, Size> = {
  ArrowLeft: { width: -20, height: 0 },
  ArrowRight: { width: 20, height: 0 },
  ArrowUp: { width: 0, height: -20 },
  ArrowDown: { width: 0, height: 20 },
};

const Furniture = memo(function Furniture() {
  const { draft } = useCommands();
  const isBare = useStudio(({ file }) => file.nodes.length <= 1);
  return (
    <>
      {isBare && (
        <Panel position="top-center" className="pointer-events-none mt-16! w-max max-w-[90%] text-center text-muted">
          <p>
            Drag from a port, or press <Kbd>A</Kbd>, to add the next step.
          </p>
          <Button icon={draft.icon} onClick={draft.run} className="pointer-events-auto mt-3">
            {draft.label}
          </Button>
        </Panel>
      )}
      <Toolbar />
      <Overview />
    </>
  );
});

function Drawing() {
  const file = useStudio((state) => state.file);
  const selection = useStudio((state) => state.selection);
  const activity = useStudio((state) => state.activity);
  const problems = useStudio((state) => state.problemsByNode);
  const { nodes, edges } = useElements({ file, selection, activity, problems });
  const [opening] = useState(() => ({ ...FIT, nodes: openingNodes(nodes) }));
  const { store } = useSession();
  const { drag, handlers } = useGestures();
  const addNode = useAddNode();
  const camera = useCamera();
  useSteadyCentre();

  function resizeByKey(event: KeyboardEvent): void {
    const [note] = notesIn(file, selection);
    const by = GROWTH[event.key];
    if (!event.altKey || !note || !by || store.getState().writing) return;
    event.preventDefault();
    event.stopPropagation();
    const size = { width: note.size.width + by.width, height: note.size.height + by.height };
    store.getState().edit(() => resizeNote(file, noteKey(note), size), `resize ${noteKey(note)}`);
  }

  function drop(event: DragEvent): void {
    const definition = catalogue.get(event.dataTransfer.getData(NODE_TYPE_DATA));
    if (!definition) return;
    const key = (event.target as Element).closest<HTMLElement>('.react-flow__edge')?.dataset.id;
    const edge = edges.find(({ id, data }) => id === key && !data?.edge.slot);
    const anchor = edge && ({ kind: 'edge', key: edge.id } as const);
    const at = camera.cardAt({ x: event.clientX, y: event.clientY });
    addNode(definition, anchor && fitsAnchor(definition, anchor) ? { anchor } : { at });
  }

  return (
    <EditingContext value={store}>
      <ContextMenu>
        <Surface
          aria-label="Canvas"
          nodes={dragged(nodes, drag)}
          edges={edges}
          fitViewOptions={opening}
          {...handlers}
          onDragOver={(event) => event.dataTransfer.types.includes(NODE_TYPE_DATA) && event.preventDefault()}
          onDrop={drop}
          onKeyDownCapture={resizeByKey}
          panOnScroll
          selectionOnDrag
          panOnDrag={PAN_BUTTONS}
          multiSelectionKeyCode={MULTI_SELECT_KEYS}
          connectionRadius={28}
        >
          <Furniture />
        </Surface>
      </ContextMenu>
    </EditingContext>
  );
}

export function Canvas() {
  return (
    <ReactFlowProvider>
      <Drawing />
    </ReactFlowProvider>
  );
}
