import { temporal } from 'zundo';
import { createStore } from 'zustand';
import { toast } from '@/components/ui/toast';
import { type Compiled, compile } from '@/lib/graph/compile';
import type { Placement } from '@/lib/graph/editing/adding';
import { hasFlow, isAgent } from '@/lib/graph/editing/agent';
import { edgeKey } from '@/lib/graph/editing/edges';
import type { Problem } from '@/lib/graph/problems';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { LIMITS } from '@/lib/limits';
import { catalogue } from '@/lib/nodes/catalogue';
import type { Activity } from './activity';

/** Node ids, edge keys and note keys. */
export type Selection = ReadonlySet<string>;

export type MenuRequest =
  { kind: 'commands' } | { kind: 'add'; placement?: Placement } | { kind: 'connect'; node: string };

export interface StudioState {
  /** The one truth. Everything on screen is drawn from it, and only it is saved and undone. */
  file: WorkflowFile;
  selection: Selection;
  /** The checks of a recent `file`. They trail it while someone types. */
  compiled: Compiled;
  problems: Problem[];
  problemsByNode: ReadonlyMap<string | undefined, Problem[]>;
  /** The last `file` whose checks have all ended. */
  checked: WorkflowFile;
  /** What each node did in the run on the canvas. */
  activity: ReadonlyMap<string, Activity>;
  /** The test run on the canvas. */
  runId: string | undefined;
  /** Asks the test panel to start a run. It clears this once it has. */
  testWanted: boolean;
  dock: 'checks' | 'test' | 'tests' | undefined;
  /** The inspector's tab, which stays as the selection moves from node to node. */
  tab: 'settings' | 'run';
  /** Matters only for an agent. */
  agentTab: 'configuration' | 'flow';
  menu: MenuRequest | undefined;
  dialog: 'versions' | 'draft' | 'export' | undefined;
  /** The key of the note that has the cursor. */
  writing: string | undefined;
  /** Asks the inspector to put the cursor in a field, or in its first. It clears this once it has. */
  wanted: { field: string | undefined } | undefined;
  /** Edits that share a `burst` and follow each other closely are undone as one. */
  edit(change: (file: WorkflowFile) => WorkflowFile, burst?: string): void;
  select(ids: Iterable<string>): void;
}

const BURST_MS = 1000;

export function indexed(problems: Problem[]): Pick<StudioState, 'problems' | 'problemsByNode'> {
  const problemsByNode = new Map<string | undefined, Problem[]>();
  for (const problem of problems) {
    if (!problemsByNode.get(problem.node)?.push(problem)) problemsByNode.set(problem.node, [problem]);
  }
  return { problems, problemsByNode };
}

export function createStudioStore(file: WorkflowFile) {
  const compiled = compile(file, catalogue);
  let last: { burst?: string; at: number; file?: WorkflowFile } = { at: 0 };

  const store = createStore<StudioState>()(
    temporal(
      (set, get): StudioState => ({
        file,
        selection: new Set(),
        compiled,
        ...indexed(compiled.problems),
        checked: file,
        activity: new Map(),
        runId: undefined,
        testWanted: false,
        dock: undefined,
        tab: 'settings',
        agentTab: hasFlow(file) ? 'flow' : 'configuration',
        menu: undefined,
        dialog: undefined,
        writing: undefined,
        wanted: undefined,
        select: (ids) => set({ selection: new Set(ids) }),
        edit(change, burst) {
          const before = get().file;
          const after = change(before);
          if (after.nodes.length > LIMITS.nodes || after.edges.length > LIMITS.edges) {
            toast.error(`A workflow holds at most ${LIMITS.nodes} nodes and ${LIMITS.edges} edges. Split it in two.`);
            return;
          }
          if ((after.notes?.length ?? 0) > LIMITS.notes) {
            toast.error(`A workflow holds at most ${LIMITS.notes} notes. Remove one first.`);
            return;
          }
          const history = store.temporal.getState();
          if (burst && burst === last.burst && before === last.file && Date.now() - last.at < BURST_MS) history.pause();
          set({ file: after });
          history.resume();
          last = { burst, at: Date.now(), file: after };
        },
      }),
      { partialize: (state) => ({ file: state.file }), equality: (a, b) => a.file === b.file, limit: 200 },
    ),
  );
  store.subscribe((state, before) => {
    // However a flow arrives (started, drafted, restored or undone), it is what there is to look at.
    if (hasFlow(state.file) && !hasFlow(before.file)) store.setState({ agentTab: 'flow' });
    if (state.wanted && !before.wanted) store.setState({ agentTab: hasFlow(state.file) ? 'flow' : 'configuration' });
  });
  return store;
}

export type StudioStore = ReturnType<typeof createStudioStore>;

export const showsCanvas = ({ file, agentTab }: StudioState) =>
  !isAgent(file) || (agentTab === 'flow' && hasFlow(file));

export const blockingCount = ({ problems }: StudioState) => problems.filter(({ blocking }) => blocking).length;

export const selectedNodes = ({ file, selection }: StudioState) => file.nodes.filter(({ id }) => selection.has(id));

export function onlySelectedNode(state: StudioState) {
  const [node, other] = selectedNodes(state);
  return other ? undefined : node;
}

export function onlySelectedEdge({ file, selection }: StudioState) {
  return selection.size === 1 ? file.edges.find((edge) => selection.has(edgeKey(edge))) : undefined;
}
