import { MillraceError } from '@/lib/errors';
import { DEFAULT_PORT } from '@/lib/graph/workflow';
import { asText, fieldOf } from '@/lib/json';
import type { CompiledVersion, WorkspaceServices } from '@/lib/services';
import { hasEnded } from '@/lib/services/runs/schema';
import type { CapturedCase, TestCase } from '@/lib/services/test-sets/schema';
import type { RunRequest } from '..';
import { ifPresent } from '../debugging';
import { scriptOf } from '../rehearsal/capture';
import { Recording } from '../rehearsal/recording';

const NAME_LENGTH = 80;

/** What the run was asked, or else when. */
export function nameOf({ history: { run } }: Recording): string {
  const message = asText(fieldOf(run.input, 'message') ?? '').replace(/[\s\0]+/g, ' ');
  const time = new Date(run.startedAt).toISOString().slice(0, 19).replace('T', ' ');
  return message.slice(0, NAME_LENGTH).trim() || `Run of ${time} UTC`;
}

export type Rehearsed = Pick<RunRequest, 'version' | 'input' | 'entry' | 'script'>;

export function caseRequest(version: CompiledVersion, testCase: Omit<TestCase, 'name'>): Rehearsed {
  const { input, entry, approvals, mocks, memoryAt } = testCase;
  return { version, input, entry, script: { approvals, mocks, memoryAt } };
}

export async function replayRequest(
  workspace: WorkspaceServices,
  version: CompiledVersion,
  runId: string,
): Promise<Rehearsed> {
  const recording = await Recording.of(workspace, runId);
  const { run, entry } = recording.history;
  const script = { ...scriptOf(recording), replays: runId };
  return { version, input: run.input, entry: ifPresent(version, entry), script };
}

/** A case that does what a past run did, for its author to add assertions to. It expects the same branches. */
export async function captureCase(workspace: WorkspaceServices, runId: string): Promise<CapturedCase> {
  const { workflowId, status } = await workspace.runs.get(runId);
  if (!hasEnded(status))
    throw new MillraceError('NOTHING_TO_TEST', `This run is still ${status}. Make a case of it when it has ended.`);
  const recording = await Recording.of(workspace, runId);
  const { run, entry } = recording.history;
  const branches = [...recording.steps.values()].flatMap(({ node, record: { port = DEFAULT_PORT }, owner }) =>
    owner || port === DEFAULT_PORT ? [] : `${node.id}.${port}`,
  );
  const expect = branches.length > 0 ? { visits: [...new Set(branches)] } : {};
  return { workflowId, case: { name: nameOf(recording), input: run.input, entry, expect, ...scriptOf(recording) } };
}
