import { api } from '@/components/api/client';
import { toast } from '@/components/ui/toast';
import { findNode, updateNode } from '@/lib/graph/editing/nodes';
import { isRequired } from '@/lib/graph/inputs';
import { portsOf } from '@/lib/graph/node';
import type { WorkflowNode } from '@/lib/graph/workflow';
import { formatBytes, LIMITS } from '@/lib/limits';
import { catalogue } from '@/lib/nodes/catalogue';
import type { RunSummary, RunView, StepView } from '@/lib/services/runs/schema';
import { ownSteps } from '../state/activity';
import type { Session } from '../state/context';

export function canRun(node: WorkflowNode | undefined): node is WorkflowNode {
  return node !== undefined && !catalogue.get(node.type)?.carries;
}

/** A trigger's output is the run's input, which the test panel sets. */
export const canPin = (node: WorkflowNode | undefined) => canRun(node) && catalogue.get(node.type)?.role !== 'trigger';

export function pinnablePorts(node: WorkflowNode): string[] {
  const definition = catalogue.get(node.type);
  return definition ? portsOf(definition, node) : [];
}

/** Saves the draft, starts a run of it, and puts that run on the canvas. */
export async function startOnCanvas({ store, autosave }: Session, start: () => Promise<RunView>): Promise<RunView> {
  await autosave.settle();
  const run = await start();
  store.setState({ runId: run.id });
  return run;
}

export function startTest(session: Session, body: { input?: unknown; until?: string; reuse?: string; entry?: string }) {
  return startOnCanvas(session, () => api.post(`/workflows/${session.workflowId}/test-runs`, body));
}

async function lastRunId({ store, workflowId }: Session): Promise<string | undefined> {
  const latest = () => api.get<{ items: RunSummary[] }>('/runs', { search: { workflowId, limit: 1 } });
  return store.getState().runId ?? (await latest()).items[0]?.id;
}

/** Runs one node on the last run's input, and reuses what came before it where that still holds. */
export async function runStep(session: Session, until: string, shownRunId?: string): Promise<void> {
  const { store } = session;
  const reuse = shownRunId ?? (await lastRunId(session));
  if (reuse === undefined && store.getState().compiled.inputs.some(isRequired)) {
    store.setState({ dock: 'test' });
    toast.error(`There is no run to take the input from. Fill it in, then choose “Run to ${until}”.`);
    return;
  }
  await startTest(session, { until, reuse });
  store.setState({ tab: 'run' });
}

export function setPin({ store }: Session, id: string, pin: WorkflowNode['pin']): void {
  const { file, edit } = store.getState();
  if (pin && new Blob([JSON.stringify(updateNode(file, id, { pin }))]).size > LIMITS.workflowBytes) {
    const limit = formatBytes(LIMITS.workflowBytes);
    throw new Error(`A pin is kept in the workflow, which holds at most ${limit}. Pin a smaller output.`);
  }
  edit((draft) => updateNode(draft, id, { pin }));
}

export const pinOf = ({ output, port }: StepView): WorkflowNode['pin'] => ({
  output,
  ...(port !== null && port !== 'out' && { port }),
});

/** Pins the node's output of the last run, or takes its pin away. */
export async function togglePin(session: Session, id: string): Promise<void> {
  const { file } = session.store.getState();
  if (findNode(file, id)?.pin) return setPin(session, id, undefined);
  const runId = await lastRunId(session);
  const search = { limit: LIMITS.nodes };
  const steps = runId ? (await api.get<{ items: StepView[] }>(`/runs/${runId}/steps`, { search })).items : [];
  const step = ownSteps(file, steps).find(({ node, port }) => node === id && port !== null);
  session.store.setState({ tab: 'run' });
  if (!step) throw new Error(`“${id}” gave no output in the last run. Run it, or write an output to pin.`);
  setPin(session, id, pinOf(step));
}
