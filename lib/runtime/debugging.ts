import type { Base } from '@/lib/engine/reuse';
import { MillraceError } from '@/lib/errors';
import { entryOf, sampleOf } from '@/lib/graph/compile';
import type { WorkspaceServices } from '@/lib/services';
import { hasEnded, type RunView } from '@/lib/services/runs/schema';
import type { RunRequest } from '.';

async function baseOf({ runs, versions }: WorkspaceServices, { id, versionId }: RunView): Promise<Base> {
  const graphOf = async (version: string) => (await versions.get(version)).graph;
  return { runId: id, history: (await runs.history(id)).history, graph: await graphOf(versionId), graphOf };
}

const firedIn = ({ graph, history }: Base) => entryOf(graph, history.entry).node.id;

/** A draft, or the part of it that leads to a node, may lack the trigger. Its first one then stands in. */
export const ifPresent = ({ graph }: RunRequest['version'], entry: string | undefined) =>
  entryOf(graph, graph.entries.some(({ node }) => node.id === entry) ? entry : undefined).node.id;

/** What goes on from a rehearsal is one too. It is no replay, since a step that is asked to run again must. */
const scriptAfter = ({ history: { script } }: Base) => script && { ...script, replays: undefined };

interface Test {
  input?: unknown;
  stream?: boolean;
  until?: string;
  reuse?: string;
  entry?: string;
}

/** A run of the draft, or of the part that leads to one node. */
export async function testRequest(
  workspace: WorkspaceServices,
  workflowId: string,
  { input, stream = true, until, reuse, entry: chosen }: Test,
): Promise<RunRequest> {
  const version = await workspace.versions.snapshotDraft(workflowId, until);
  const request = { version, trigger: 'test', stream, entry: until ? ifPresent(version, chosen) : chosen } as const;
  if (reuse === undefined) {
    return { ...request, input: input === undefined ? (sampleOf(entryOf(version.graph, request.entry)) ?? {}) : input };
  }

  const run = await workspace.runs.get(reuse);
  if (run.workflowId !== workflowId)
    throw new MillraceError('INVALID_REQUEST', 'reuse: That run is of another workflow.');
  const base = await baseOf(workspace, run);
  const earlier = base.history.run.input;
  const entry = ifPresent(version, chosen ?? firedIn(base));
  const next = { ...request, entry, script: scriptAfter(base) };
  if (input !== undefined && JSON.stringify(input) !== JSON.stringify(earlier)) return { ...next, input };
  if (entry !== firedIn(base)) return { ...next, input: earlier };
  return { ...next, input: earlier, reuse: { base, again: { node: until } } };
}

/** A new run that goes on from a step of an earlier one. */
export async function rerunRequest(
  workspace: WorkspaceServices,
  runId: string,
  { draft, ...again }: { from?: string; failedItemsOf?: string; draft: boolean },
): Promise<RunRequest> {
  const { runs, versions, workflows } = workspace;
  const run = await runs.get(runId);
  if (run.trigger !== 'test' && !hasEnded(run.status)) {
    const message = `This run is still ${run.status}, so both would do what is left. Let it end, or cancel it.`;
    throw new MillraceError('NOT_RESUMABLE', message);
  }
  // An archived workflow starts no runs.
  await workflows.get(run.workflowId);
  const version = await (draft ? versions.snapshotDraft(run.workflowId) : versions.get(run.versionId));
  const base = await baseOf(workspace, run);
  const trigger = draft ? 'test' : run.trigger;
  const entry = ifPresent(version, firedIn(base));
  const [{ input }, script] = [base.history.run, scriptAfter(base)];
  return { version, trigger, entry, input, script, stream: trigger === 'test', reuse: { base, again } };
}
