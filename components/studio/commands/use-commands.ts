import {
  Command as CommandIcon,
  CopyPlus,
  FlaskConical,
  ListChecks,
  type LucideIcon,
  Maximize,
  Network,
  Pencil,
  Plus,
  Redo2,
  Save,
  Settings2,
  Spline,
  SquareDashedMousePointer,
  Trash2,
  Undo2,
  ZoomIn,
  ZoomOut,
} from 'lucide-react';
import { useMemo } from 'react';
import { edgeKey, removeEdges } from '@/lib/graph/editing/edges';
import { removeNodes } from '@/lib/graph/editing/nodes';
import { layOut } from '@/lib/graph/layout';
import { catalogue } from '@/lib/nodes/catalogue';
import { useView } from '../canvas/use-view';
import { useSession } from '../state/context';
import { onlySelectedEdge, onlySelectedNode, type StudioState, selectedNodes } from '../state/store';
import type { Keys } from './keys';
import { useClipboard } from './use-clipboard';

export interface Command {
  label: string;
  icon: LucideIcon;
  keys?: Keys[];
  /** Its keys work while the cursor is in a field. */
  whileTyping?: boolean;
  applies?: (state: StudioState) => unknown;
  run: () => void;
}

/** Every action of the editor, once: the toolbar, the command menu and the shortcuts all come from here. */
export function useCommands() {
  const { store, autosave } = useSession();
  const view = useView();
  const clipboard = useClipboard();
  return useMemo(() => {
    const { edit, select } = store.getState();
    const history = store.temporal.getState();
    return {
      add: {
        label: 'Add a node',
        icon: Plus,
        keys: ['a'],
        run() {
          const edge = onlySelectedEdge(store.getState());
          const anchor = edge && !edge.slot ? ({ kind: 'edge', key: edgeKey(edge) } as const) : undefined;
          store.setState({ menu: { kind: 'add', placement: anchor && { anchor } } });
        },
      },
      connect: {
        label: 'Connect the node to another',
        icon: Spline,
        keys: ['c'],
        applies: onlySelectedNode,
        run() {
          const node = onlySelectedNode(store.getState());
          if (node) store.setState({ menu: { kind: 'connect', node: node.id } });
        },
      },
      configure: {
        label: 'Edit its settings',
        icon: Pencil,
        keys: ['e'],
        applies: ({ selection }) => selection.size === 1,
        run: () => store.setState({ wanted: { field: undefined } }),
      },
      duplicate: {
        label: 'Duplicate',
        icon: CopyPlus,
        keys: ['mod+d'],
        applies: (state) => selectedNodes(state).length,
        run: clipboard.duplicate,
      },
      remove: {
        label: 'Delete',
        icon: Trash2,
        keys: ['delete', 'backspace'],
        applies: ({ selection }) => selection.size,
        run() {
          const { selection } = store.getState();
          edit((file) => removeNodes(removeEdges(file, selection), selection));
          select([]);
        },
      },
      test: {
        label: 'Test the workflow',
        icon: FlaskConical,
        keys: ['mod+enter'],
        whileTyping: true,
        run: () => store.setState({ dock: 'test', testWanted: true }),
      },
      checks: { label: 'Show the checks', icon: ListChecks, run: () => store.setState({ dock: 'checks' }) },
      settings: { label: 'Workflow settings and budget', icon: Settings2, keys: ['escape'], run: () => select([]) },
      selectAll: {
        label: 'Select all',
        icon: SquareDashedMousePointer,
        keys: ['mod+a'],
        run: () => select(store.getState().file.nodes.map(({ id }) => id)),
      },
      undo: { label: 'Undo', icon: Undo2, keys: ['mod+z'], run: () => history.undo() },
      redo: { label: 'Redo', icon: Redo2, keys: ['mod+shift+z', 'mod+y'], run: () => history.redo() },
      tidy: {
        label: 'Tidy the layout',
        icon: Network,
        keys: ['l'],
        run() {
          edit((file) => layOut(file, catalogue));
          view.fit();
        },
      },
      fit: { label: 'Fit to view', icon: Maximize, keys: ['f'], run: view.fit },
      zoomIn: { label: 'Zoom in', icon: ZoomIn, keys: ['='], run: view.zoomIn },
      zoomOut: { label: 'Zoom out', icon: ZoomOut, keys: ['-'], run: view.zoomOut },
      save: { label: 'Save now', icon: Save, keys: ['mod+s'], whileTyping: true, run: () => autosave.flush() },
      menu: {
        label: 'Commands',
        icon: CommandIcon,
        keys: ['mod+k'],
        whileTyping: true,
        applies: ({ menu }) => !menu,
        run: () => store.setState({ menu: { kind: 'commands' } }),
      },
    } satisfies Record<string, Command>;
  }, [store, autosave, view, clipboard]);
}
