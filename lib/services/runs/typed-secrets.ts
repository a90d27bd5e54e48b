// For those who see a workflow without the secrets that were typed into it, which its runs would show them.
import { calleeKey } from '@/lib/engine/call';
import { typedSecrets } from '@/lib/graph/secrets';
import { replaceWithin } from '@/lib/graph/secrets/text';
import { fieldOf } from '@/lib/json';
import { catalogue } from '@/lib/nodes/catalogue';
import { MASK, Secrets } from '@/lib/platform/secrets';
import type { Right } from '@/lib/rights';
import type { WorkspaceServices } from '..';
import type { RunSummary, RunView, StepView } from './schema';

export interface Reader {
  workspace: Pick<WorkspaceServices, 'runs' | 'versions'>;
  rights: readonly Right[];
}

const NONE = new Secrets();

export const seesSecrets = ({ rights }: Reader) => rights.includes('edit');

/** Hides whatever looks like a secret too, for where those of a called workflow may not be known. */
export const withoutSecretsIn = <Failure extends { message: string }>(error: Failure, secrets: Secrets): Failure => ({
  ...error,
  message: replaceWithin(secrets.maskText(error.message), 'prose', () => MASK),
});

async function typedInto({ workspace }: Reader, versionIds: Iterable<string>): Promise<Secrets> {
  const secrets = new Secrets();
  for (const id of versionIds) secrets.hide(...typedSecrets((await workspace.versions.view(id)).file, catalogue));
  return secrets;
}

/** What to hide of a run from this reader: the secrets of its version, and of those that it has called so far. */
export async function hiddenFrom(reader: Reader, runId: string): Promise<Secrets> {
  if (seesSecrets(reader)) return NONE;
  const { runs } = reader.workspace;
  const versionIds = new Set([(await runs.get(runId)).versionId]);
  for (const { memory } of (await runs.history(runId)).history.records.values()) {
    for (const [key, mark] of memory ?? []) {
      const id = key.endsWith(calleeKey('')) && fieldOf(mark, 'versionId');
      if (typeof id === 'string') versionIds.add(id);
    }
  }
  return typedInto(reader, versionIds);
}

/** Whoever may start runs is a caller, whose answer must arrive as the workflow gave it. */
export async function runFor(reader: Reader, run: RunView): Promise<RunView> {
  const hidesOutput = run.output !== null && !reader.rights.includes('run');
  if (!hidesOutput && !run.error) return run;
  const secrets = await hiddenFrom(reader, run.id);
  return { ...run, output: secrets.mask(run.output), error: secrets.mask(run.error) };
}

/** A list reads no journals. */
export async function summariesFor(reader: Reader, runs: RunSummary[]): Promise<RunSummary[]> {
  if (seesSecrets(reader)) return runs;
  const secrets = await typedInto(reader, new Set(runs.flatMap(({ error, versionId }) => (error ? versionId : []))));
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
