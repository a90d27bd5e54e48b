import {
  ClipboardPaste,
  Copy,
  CopyPlus,
  Maximize,
  Network,
  PanelLeft,
  Pencil,
  Plus,
  Scissors,
  Spline,
  SquareDashedMousePointer,
  StickyNote,
  Trash2,
  ZoomIn,
  ZoomOut,
} from 'lucide-react';
import { toast } from '@/components/ui/toast';
import { edgeKey, removeEdges } from '@/lib/graph/editing/edges';
import type { Point } from '@/lib/graph/editing/geometry';
import { removeNodes } from '@/lib/graph/editing/nodes';
import { addNotes, carryNotes, NOTE, noteKey, notesIn, removeNotes } from '@/lib/graph/editing/notes';
import { freeSpot } from '@/lib/graph/editing/placement';
import { catalogue } from '@/lib/nodes/catalogue';
import { loadLayout } from '../state/placing';
import {
  onlySelectedEdge,
  onlySelectedNode,
  type StudioState,
  type StudioStore,
  selectedNodes,
  showsCanvas,
} from '../state/store';
import type { View } from '../state/view';
import { only } from './command';
import { togglePalette } from './palette-fold';
import type { Clipboard } from './use-clipboard';

const canBeCopied = (state: StudioState) => selectedNodes(state).length + notesIn(state.file, state.selection).length;

/** What is done to the drawing, and so only while it is in view. */
export function canvasCommands(store: StudioStore, view: View, clipboard: Clipboard) {
  const { edit, select } = store.getState();

  function add(at?: Point): void {
    const edge = onlySelectedEdge(store.getState());
    const anchor = edge && !edge.slot ? ({ kind: 'edge', key: edgeKey(edge) } as const) : undefined;
    store.setState({ menu: { kind: 'add', placement: anchor ? { anchor } : at && { at } } });
  }

  function note(at: Point): void {
    const before = store.getState().file;
    const position = freeSpot(before, { ...at, ...NOTE.first }, undefined, catalogue);
    edit((file) => addNotes(file, [{ text: '', position, size: NOTE.first }]));
    const added = store.getState().file.notes?.[before.notes?.length ?? 0];
    if (!added) return;
    store.setState({ selection: new Set([noteKey(added)]), writing: noteKey(added) });
    view.reveal([noteKey(added)]);
  }

  function configure(): void {
    const { file, selection } = store.getState();
    const [written] = notesIn(file, selection);
    store.setState(written ? { writing: noteKey(written) } : { wanted: { field: undefined } });
  }

  function connect(): void {
    const node = onlySelectedNode(store.getState());
    if (node) store.setState({ menu: { kind: 'connect', node: node.id } });
  }

  function remove(): void {
    const { selection } = store.getState();
    edit((file) => removeNotes(removeNodes(removeEdges(file, selection), selection), selection));
    select([]);
  }

  function selectAll(): void {
    const { nodes, notes = [] } = store.getState().file;
    select([...nodes.map(({ id }) => id), ...notes.map(noteKey)]);
  }

  async function tidy(): Promise<void> {
    try {
      const { layOut } = await loadLayout();
      edit((file) => carryNotes(file, layOut(file, catalogue), catalogue));
      view.fit();
    } catch (error) {
      toast.error((error as Error).message);
    }
  }

  /** Browsers keep the clipboard from a page that is not on HTTPS, or that the user has refused. Its keys always work. */
  const withClipboard = (use: (point?: Point) => Promise<void>) => (point?: Point) =>
    void use(point).catch(() =>
      toast.error('The browser does not share its clipboard here. Use the shortcut instead.'),
    );
  const copy = async () => navigator.clipboard.writeText(clipboard.copy() ?? '');
  const cut = () => copy().then(remove);
  const paste = withClipboard(async (point) => clipboard.paste(await navigator.clipboard.readText(), point));

  return only(showsCanvas, {
    add: { label: 'Add a node', icon: Plus, keys: ['a'], run: () => add(), runAt: add },
    note: { label: 'Add a note', icon: StickyNote, keys: ['n'], run: () => note(view.centre()), runAt: note },
    connect: {
      label: 'Connect to another node',
      icon: Spline,
      keys: ['c'],
      applies: onlySelectedNode,
      run: connect,
    },
    configure: {
      label: 'Edit the selection',
      icon: Pencil,
      keys: ['e'],
      applies: ({ selection }) => selection.size === 1,
      run: configure,
    },
    copy: { label: 'Copy', icon: Copy, keys: ['mod+c'], native: true, applies: canBeCopied, run: withClipboard(copy) },
    cut: { label: 'Cut', icon: Scissors, keys: ['mod+x'], native: true, applies: canBeCopied, run: withClipboard(cut) },
    paste: { label: 'Paste', icon: ClipboardPaste, keys: ['mod+v'], native: true, run: () => paste(), runAt: paste },
    duplicate: { label: 'Duplicate', icon: CopyPlus, keys: ['mod+d'], applies: canBeCopied, run: clipboard.duplicate },
    remove: {
      label: 'Delete',
      icon: Trash2,
      keys: ['delete', 'backspace'],
      danger: true,
      applies: ({ selection }) => selection.size,
      run: remove,
    },
    selectAll: { label: 'Select all', icon: SquareDashedMousePointer, keys: ['mod+a'], run: selectAll },
    tidy: { label: 'Tidy the layout', icon: Network, keys: ['l'], run: tidy },
    fit: { label: 'Fit to view', icon: Maximize, keys: ['f'], run: view.fit },
    palette: { label: 'Show or hide the palette', icon: PanelLeft, keys: ['['], run: togglePalette },
    zoomIn: { label: 'Zoom in', icon: ZoomIn, keys: ['='], run: view.zoomIn },
    zoomOut: { label: 'Zoom out', icon: ZoomOut, keys: ['-'], run: view.zoomOut },
  });
}
