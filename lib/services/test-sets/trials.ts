import { MillraceError, notFound } from '@/lib/errors';
import { chatModelsOf } from '@/lib/graph/chat-models';
import { withoutPins } from '@/lib/graph/pins';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { asText } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { catalogue } from '@/lib/nodes/catalogue';
import type { Param, Sql, Statement } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { builtInVersion } from '../built-in';
import { insertInto } from '../knowledge/statements';
import type { createModels } from '../models';
import { type Page, type PageRequest, toPage } from '../paging';
import { amongNewestRuns, triggersBut } from '../runs/newest';
import type { Store } from '../store';
import type { CompiledVersion, createVersions } from '../versions';
import { draftOf } from '.';
import { footingOf } from './footing';
import { judgeWorkflow, withChatModel } from './models';
import type { Outcome, ResultView, TrialRequest, TrialView } from './schema';
import { toTrialView } from './views';

const RESULTS = 'INSERT INTO "TrialResult" ("trialId", "status", "subject", "workspaceId", "name", "body")';
const LOCK_SET = 'UPDATE "TestSet" SET "revision" = "revision" WHERE "workflowId" = ?';
const COUNT = `UPDATE "Trial" SET "total" = (SELECT COUNT(*) FROM "TrialResult" WHERE "trialId" = "Trial"."id"),
  "setRevision" = COALESCE((SELECT "revision" FROM "TestSet" WHERE "workflowId" = "Trial"."workflowId"), 0) WHERE "id" = ?`;
const PRUNE = `DELETE FROM "Trial" WHERE "workflowId" = ? AND "status" <> 'running' AND "id" NOT IN
  (SELECT "id" FROM "Trial" WHERE "workflowId" = ? ORDER BY "id" DESC LIMIT ${LIMITS.trialsKept})`;

/** A trial that has ended stays as it is. */
export const endTrial = (id: string, status: TrialView['status'], error: string | null = null): Statement => ({
  sql: `UPDATE "Trial" SET "status" = ?, "error" = ?, "endedAt" = ? WHERE "id" = ? AND "status" = 'running'`,
  params: [status, error, new Date(), id],
});

const toOutcome = ({ status, runId, verdict }: { status: string; runId: string | null; verdict: string | null }) =>
  ({ status, runId, ...JSON.parse(verdict ?? '{}') }) as Outcome;

interface Needs {
  versions: ReturnType<typeof createVersions>;
  models: ReturnType<typeof createModels>;
  admitRun(): Promise<void>;
}

/** Writes trials down, and reads them. The runtime finds those that are under way and does their work. */
export function createTrials(store: Store, sql: Sql, { versions, models, admitRun }: Needs) {
  const { workspaceId } = store;
  const has = async (table: string, where: string, params: Param[]) =>
    (await store.select(table, '1', `"id" IN (SELECT "id" FROM "${table}" WHERE ${where} LIMIT 1)`, params)).length > 0;

  async function get(id: string): Promise<TrialView> {
    const row = await store.read(({ trial }) => trial.findFirst({ where: { id } }));
    if (!row) throw notFound('trial');
    return toTrialView(row);
  }

  async function begin(version: CompiledVersion, more: Record<string, Param>, fill: (id: string) => Statement) {
    await admitRun();
    if ((await store.select('Trial', '"id"', `"status" = 'running'`)).length >= LIMITS.trialsAtOnce) {
      const message = `This workspace has ${LIMITS.trialsAtOnce} sets of tests under way. Wait for one, or cancel one.`;
      throw new MillraceError('TOO_MANY_RUNS', message, { transient: true });
    }
    const { workflowId, graph } = version;
    const id = newId('trial');
    const fresh = { status: 'running', total: 0, setRevision: 0, costNanos: 0n, createdAt: new Date() };
    const digest = await store.read((tables) => footingOf(tables, workflowId, graph.file));
    const trial = { id, workspaceId, workflowId, versionId: version.id, digest };
    await sql.transact([
      { sql: LOCK_SET, params: [workflowId] },
      ...insertInto('Trial', [{ ...trial, ...fresh, ...more }]),
      fill(id),
      { sql: COUNT, params: [id] },
      { sql: PRUNE, params: [workflowId, workflowId] },
    ]);
    return get(id);
  }

  async function published(workflowId: string, number: number): Promise<CompiledVersion> {
    const found = (await versions.list(workflowId)).find((version) => version.number === number);
    if (!found) throw notFound('version');
    return versions.get(found.id);
  }

  /** It is never the model on trial, so that trials side by side have one judge. */
  async function judgeFor(workflowId: string, draft: WorkflowFile): Promise<string | null> {
    if (!(await has('TestCase', `"workflowId" = ? AND "body" LIKE '%"rubric":%'`, [workflowId]))) return null;
    const model = (await models.getDefault()).model ?? chatModelsOf(draft, catalogue)[0]?.config;
    return model ? builtInVersion(sql, workspaceId, 'judge', judgeWorkflow(model)) : null;
  }

  return {
    get,

    async ofCases(workflowId: string, { version: number, model }: TrialRequest, source?: string): Promise<TrialView> {
      const draft = await draftOf(store, workflowId);
      if (!(await has('TestCase', '"workflowId" = ?', [workflowId])))
        throw new MillraceError('NOTHING_TO_TEST', 'This workflow has no test cases. Add one first.');
      const chosen = number === undefined ? undefined : await published(workflowId, number);
      const changed = (file: WorkflowFile) => (model ? withChatModel(chosen?.graph.file ?? file, model) : file);
      const version =
        chosen && !model ? chosen : await versions.snapshot(workflowId, (file) => changed(withoutPins(file)));
      const more = {
        kind: 'cases',
        source: source ?? null,
        version: number ?? null,
        model: model ? asText(model.model ?? 'another model').slice(0, 200) : null,
        judgeVersionId: await judgeFor(workflowId, draft),
      };
      return begin(version, more, (id) => ({
        sql: `${RESULTS} SELECT ?, 'pending', "id", "workspaceId", "name", "body" FROM "TestCase" WHERE "workflowId" = ?`,
        params: [id, workflowId],
      }));
    },

    async ofRuns(workflowId: string, count: number, source?: string): Promise<TrialView> {
      const version = await versions.snapshot(workflowId, withoutPins);
      const real = { workspaceId, workflowId, triggers: triggersBut('test', 'trial'), limit: count };
      const ended = (['succeeded', 'failed'] as const).map((status) => amongNewestRuns({ ...real, status }));
      const latest = ended
        .map((newest) => `SELECT "id", "workspaceId" FROM "Run" WHERE ${newest.sql}`)
        .join(' UNION ALL ');
      const params = ended.flatMap((newest) => newest.params);
      if ((await sql.query(`${latest} LIMIT 1`, params)).length === 0)
        throw new MillraceError(
          'NOTHING_TO_TEST',
          'No real run of this workflow has ended, so there is none to replay.',
        );
      return begin(version, { kind: 'replay', source: source ?? null }, (id) => ({
        sql: `${RESULTS} SELECT ?, 'pending', "id", "workspaceId", "id", NULL FROM (${latest}) AS "latest"
          ORDER BY "id" DESC LIMIT ?`,
        params: [id, ...params, count],
      }));
    },

    /** Newest first. */
    async list(workflowId: string): Promise<TrialView[]> {
      await draftOf(store, workflowId);
      const rows = await store.read(({ trial }) => trial.findMany({ where: { workflowId }, orderBy: { id: 'desc' } }));
      return rows.map(toTrialView);
    },

    /** With `failed`, only the cases that failed here or in a trial of `beside`. */
    async results(id: string, beside: string[], failed: boolean, page: PageRequest): Promise<Page<ResultView>> {
      const trials = (await Promise.all([id, ...beside].map(get))).map((trial) => trial.id);
      const failedInAny = `AND EXISTS (SELECT 1 FROM "TrialResult" AS "other" WHERE "other"."subject" = "own"."subject"
        AND "other"."status" = 'failed' AND "other"."trialId" IN (${trials.map(() => '?')}))`;
      const rows = await sql.query<Parameters<typeof toOutcome>[0] & { id: string; name: string }>(
        `SELECT "subject" AS "id", "name", "status", "runId", "verdict" FROM "TrialResult" AS "own"
          WHERE "trialId" = ? AND "subject" > ? ${failed ? failedInAny : ''} ORDER BY "subject" LIMIT ?`,
        [id, page.before ?? '', ...(failed ? trials : []), page.limit + 1],
      );
      const where = { trialId: { in: beside }, subject: { in: rows.map((row) => row.id) } };
      const others = await store.read(({ trialResult }) => trialResult.findMany({ where, omit: { body: true } }));
      const outcomes = new Map(others.map((row) => [`${row.trialId} ${row.subject}`, toOutcome(row)]));
      const views = rows.map((row) => ({
        ...toOutcome(row),
        id: row.id,
        name: row.name,
        beside: beside.map((trialId) => outcomes.get(`${trialId} ${row.id}`) ?? null),
      }));
      return toPage(views, page);
    },

    /** Starts no more of its runs, and gives the ids of those that are under way. */
    async halt(id: string, reason?: string): Promise<string[]> {
      await get(id);
      await sql.transact([endTrial(id, reason === undefined ? 'cancelled' : 'stopped', reason)]);
      const columns = 'COALESCE("judgeRunId", "runId") AS "id"';
      const where = `"trialId" = ? AND "status" = 'running'`;
      return (await store.select<{ id: string }>('TrialResult', columns, where, [id])).map((run) => run.id);
    },
  };
}
