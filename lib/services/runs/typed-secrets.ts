// For those who see a workflow without the secrets that were typed into it, which its runs would show them.
import { typedSecrets } from '@/lib/graph/secrets';
import { replaceWithin } from '@/lib/graph/secrets/text';
import { catalogue } from '@/lib/nodes/catalogue';
import { MASK, Secrets } from '@/lib/platform/secrets';
import type { Right } from '@/lib/rights';
import type { CompiledVersion, WorkspaceServices } from '..';
import type { ConversationView } from '../conversations/schema';
import type { RunSummary, RunView, StepView } from './schema';
import { versionsRun } from './versions-run';

export interface Reader {
  workspace: Pick<WorkspaceServices, 'runs' | 'versions'>;
  rights: readonly Right[];
}

const NONE = new Secrets();

export const seesSecrets = ({ rights }: Reader) => rights.includes('edit');

/** Whoever may start runs is a caller, whose answer must arrive as the workflow gave it. */
const isCaller = ({ rights }: Reader) => rights.includes('run');

/** Hides whatever looks like a secret too, for where those of a called workflow may not be known. */
export const withoutSecretsIn = <Failure extends { message: string }>(error: Failure, secrets: Secrets): Failure => ({
  ...error,
  message: replaceWithin(secrets.maskText(error.message), 'prose', () => MASK),
});

const found = new WeakMap<CompiledVersion, string[]>();

function secretsIn(version: CompiledVersion): string[] {
  const secrets = found.get(version) ?? typedSecrets(version.graph.file, catalogue);
  found.set(version, secrets);
  return secrets;
}

async function typedInto({ versions }: Reader['workspace'], versionIds: Iterable<string>): Promise<Secrets> {
  const secrets = new Secrets();
  for (const id of versionIds) secrets.hide(...secretsIn(await versions.get(id)));
  return secrets;
}

/** The secrets of these runs' versions, and of those that they have called so far. */
export async function secretsOf(
  workspace: Reader['workspace'],
  ...runs: Pick<RunView, 'id' | 'versionId'>[]
): Promise<Secrets> {
  const versionIds: string[] = [];
  for (const { id, versionId } of runs)
    versionIds.push(...versionsRun(versionId, (await workspace.runs.history(id)).history));
  return typedInto(workspace, new Set(versionIds));
}

/** What to hide of a run from this reader. */
export async function hiddenFrom(reader: Reader, runId: string): Promise<Secrets> {
  return seesSecrets(reader) ? NONE : secretsOf(reader.workspace, await reader.workspace.runs.get(runId));
}

/** A secret may be cut between tokens, so only a caller hears those of a run that can come to hold one. */
export async function hearsTokens(reader: Reader, runId: string): Promise<boolean> {
  if (seesSecrets(reader) || isCaller(reader)) return true;
  const { runs, versions } = reader.workspace;
  const version = await versions.get((await runs.get(runId)).versionId);
  const { calls, callsUnnamed } = version.graph.reach;
  return calls.length === 0 && !callsUnnamed && secretsIn(version).length === 0;
}

export async function runFor(reader: Reader, run: RunView): Promise<RunView> {
  const hidesOutput = run.output !== null && !isCaller(reader);
  if (!hidesOutput && !run.error) return run;
  const secrets = await hiddenFrom(reader, run.id);
  return { ...run, output: secrets.mask(run.output), error: secrets.mask(run.error) };
}

/** A list reads no journals. */
export async function summariesFor(reader: Reader, runs: RunSummary[]): Promise<RunSummary[]> {
  if (seesSecrets(reader)) return runs;
  const failed = new Set(runs.flatMap(({ error, versionId }) => (error ? versionId : [])));
  const secrets = await typedInto(reader.workspace, failed);
  return runs.map(({ error, ...run }) => ({ ...run, error: error && withoutSecretsIn(error, secrets) }));
}

export async function stepsFor(reader: Reader, runId: string, steps: StepView[]): Promise<StepView[]> {
  if (seesSecrets(reader)) return steps;
  const secrets = await hiddenFrom(reader, runId);
  return steps.map(({ input, output, error, rounds, details, ...step }) => {
    const url = typeof details.url === 'string' && { url: replaceWithin(details.url, 'request', () => MASK) };
    return {
      ...step,
      input: secrets.mask(input),
      output: secrets.mask(output),
      error: secrets.mask(error),
      rounds: secrets.mask(rounds),
      details: secrets.mask({ ...details, ...url }),
    };
  });
}

export async function conversationFor(reader: Reader, conversation: ConversationView): Promise<ConversationView> {
  const messages: ConversationView['messages'] = [];
  for (const message of conversation.messages) {
    const { runId, reply } = message;
    messages.push(runId && reply ? { ...message, reply: (await hiddenFrom(reader, runId)).mask(reply) } : message);
  }
  return { ...conversation, messages };
}
