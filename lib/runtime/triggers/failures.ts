import type { StepFailure } from '@/lib/engine/entries';
import { hasCode } from '@/lib/errors';
import { fieldOf } from '@/lib/json';
import { onFailure } from '@/lib/nodes/trigger/on-failure/definition';
import type { Statement } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import type { WorkspaceServices } from '@/lib/services';
import type { Trigger } from '@/lib/services/runs/schema';
import { secretsOf } from '@/lib/services/runs/typed-secrets';
import { DAY_MS } from '@/lib/time';
import type { RunIdentity } from '../journal';
import type { Context } from './context';

interface Failed {
  run: RunIdentity;
  error: StepFailure;
  at: number;
  /** The On Failure run whose request led to this run. */
  failureRun: string | undefined;
}

/** Someone is watching these, or they have a page of their own. */
const UNREPORTED: Trigger[] = ['test', 'trial', 'copilot', 'ingestion'];
const AT_ONCE = 500;
const RETRY_MS = 15_000;
const GIVE_UP_MS = 7 * DAY_MS;

const DUE = `SELECT "id" FROM "RunFailure" WHERE "dueAt" <= ? ORDER BY "dueAt" LIMIT ${AT_ONCE}`;
const TAKE = `UPDATE "RunFailure" SET "dueAt" = ? WHERE "dueAt" <= ? AND "id" IN (${DUE}) RETURNING "id", "body"`;
const CONCERNED = `SELECT "id", "publicId" FROM "Channel"
  WHERE "live" AND (("workspaceId" = ? AND "kind" = 'failure') OR "id" = ?)`;

/** For the commit in which a run fails. */
export function reportFailure(failed: Failed): Statement[] {
  const { run, at } = failed;
  if (UNREPORTED.includes(run.trigger)) return [];
  const sql = 'INSERT INTO "RunFailure" ("id", "workspaceId", "body", "dueAt") VALUES (?, ?, ?, ?)';
  return [{ sql, params: [newId('fail'), run.workspaceId, JSON.stringify(failed), new Date(at)] }];
}

const unlessGone = (error: unknown): undefined => {
  if (!hasCode(error, 'NOT_FOUND')) throw error;
};

/** Every member reads alerts, a channel's log and a handler's input. */
async function withoutTypedSecrets({ services }: Context, failed: Failed): Promise<Failed> {
  const secrets = await secretsOf(services.workspace(failed.run.workspaceId), failed.run);
  return { ...failed, error: secrets.mask(failed.error) };
}

async function alertSource({ services: { channels } }: Context, publicId: string, { run, error }: Failed) {
  const failure = { code: 'RUN_FAILED', message: error.message };
  await channels.alert(await channels.open(publicId), 'started a run that failed', failure, `/runs/${run.id}`);
}

/** Whether a failure of the same workflow in the last day led to this run, through any number of handlers. */
async function comesOfOwnFailure({ runs }: WorkspaceServices, { run, at, failureRun }: Failed): Promise<boolean> {
  for (let id = failureRun; id; ) {
    // Any sender can write the header, and a workflow that starts its own next run passes it on for ever.
    const handler = await runs.get(id).catch(unlessGone);
    if (handler?.trigger !== 'failure' || (handler.endedAt && Date.parse(handler.endedAt) < at - DAY_MS)) break;
    const { history } = await runs.history(id);
    if (fieldOf(fieldOf(history.run.input, 'workflow'), 'id') === run.workflowId) return true;
    id = history.failureRun;
  }
  return false;
}

async function startHandler(context: Context, publicId: string, failed: Failed): Promise<void> {
  const { run, at, failureRun } = failed;
  const channel = await context.services.channels.open(publicId, onFailure);
  const { enabled, openedAt, config, workspace } = channel;
  const isWatched = config.of.length === 0 || config.of.some(({ workflow }) => workflow === run.workflowId);
  if (!enabled || at < openedAt || !isWatched || (await comesOfOwnFailure(workspace, failed))) return;
  const { error } = await withoutTypedSecrets(context, failed);
  const { name } = (await workspace.versions.view(run.versionId)).file;
  const message = `${name} failed: ${error.message}`;
  const input = {
    message,
    workflow: { id: run.workflowId, name },
    run: { id: run.id, trigger: run.trigger, url: `${context.platform.settings.publicUrl ?? ''}/runs/${run.id}` },
    error: { code: error.code, message: error.message, node: error.node ?? null },
  };
  // By the run and not by the failure, so that a handler which resumes the run is not started by it again.
  await context.admission.admit(channel, () => ({ input, key: run.id, summary: message, failureRun }));
}

/** Resolves to whether all have heard. The failure of a handler starts no handler, so none can start itself. */
async function passOn(context: Context, failed: Failed): Promise<boolean> {
  const { workspaceId, trigger, source } = failed.run;
  type Row = { id: string; publicId: string };
  const channels = await context.platform.database.sql.query<Row>(CONCERNED, [workspaceId, source]);
  const tasks = channels.map(async ({ id, publicId }) => {
    if (id === source) await alertSource(context, publicId, await withoutTypedSecrets(context, failed));
    else if (trigger !== 'failure') await startHandler(context, publicId, failed);
  });
  const outcomes = await Promise.allSettled(tasks.map((task) => task.catch(unlessGone)));
  return outcomes.every(({ status }) => status === 'fulfilled') || Date.now() - failed.at > GIVE_UP_MS;
}

/** Takes the stored failures that are due. One that could not be passed on comes due again. True if more are waiting. */
export async function passOnFailures(context: Context): Promise<boolean> {
  const { sql } = context.platform.database;
  const now = new Date();
  if ((await sql.query(DUE, [now])).length === 0) return false;
  const rows = await sql.mutate<{ id: string; body: string }>(TAKE, [new Date(Date.now() + RETRY_MS), now, now]);
  const heard = await Promise.all(rows.map(({ body }) => passOn(context, JSON.parse(body))));
  const done = rows.filter((_, index) => heard[index]);
  if (done.length > 0)
    await sql.transact(done.map(({ id }) => ({ sql: 'DELETE FROM "RunFailure" WHERE "id" = ?', params: [id] })));
  return rows.length === AT_ONCE;
}
