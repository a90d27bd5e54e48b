import { MillraceError, notFound } from '@/lib/errors';
import { withoutPins } from '@/lib/graph/pins';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { checkLimits } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { ConflictError, type Sql, type Statement } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { insertInto } from '../knowledge/statements';
import { type Page, type PageRequest, toPage } from '../paging';
import { withinSize } from '../size';
import type { Store } from '../store';
import { LIVE_WORKFLOW } from '../workflows';
import { standingOf } from './gate';
import type { TestCase, TestCaseView, TestSetView } from './schema';

export async function draftOf(store: Store, workflowId: string): Promise<WorkflowFile> {
  const [row] = await store.select<{ draft: string }>('Workflow', '"draft"', LIVE_WORKFLOW, [workflowId]);
  if (!row) throw notFound('workflow');
  return withoutPins(JSON.parse(row.draft));
}

export function tooManyCases(): MillraceError {
  return new MillraceError('LIMIT_EXCEEDED', `A workflow has at most ${LIMITS.testCases} test cases. Remove some.`);
}

function columnsOf({ name, ...rest }: TestCase) {
  checkLimits(rest);
  return { name, body: withinSize(JSON.stringify(rest), LIMITS.testCaseBytes, `test case "${name}"`) };
}

/** Each workflow's cases, and the pass rate that publishing it needs. */
export function createTestSets(store: Store, sql: Sql) {
  const { workspaceId } = store;

  const upsertSet = (workflowId: string, rate: number | null, change: string) =>
    insertInto(
      'TestSet',
      [{ workflowId, workspaceId, revision: 1, requiredPassRate: rate }],
      `ON CONFLICT ("workflowId") DO UPDATE SET ${change}`,
    );

  /** The revision goes first, since its row is the set's lock. */
  const change = (workflowId: string, ...statements: Statement[]) =>
    sql.transact([...upsertSet(workflowId, null, '"revision" = "TestSet"."revision" + 1'), ...statements]);

  async function workflowOf(caseId: string): Promise<string> {
    const [row] = await store.select<{ workflowId: string }>('TestCase', '"workflowId"', '"id" = ?', [caseId]);
    if (!row) throw notFound('test case');
    return row.workflowId;
  }

  async function standing(workflowId: string): Promise<TestSetView> {
    const draft = await draftOf(store, workflowId);
    return store.read((tables) => standingOf(tables, workflowId, draft));
  }

  return {
    standing,

    async require(workflowId: string, rate: number | null): Promise<TestSetView> {
      await draftOf(store, workflowId);
      await sql.transact(upsertSet(workflowId, rate, '"requiredPassRate" = excluded."requiredPassRate"'));
      return standing(workflowId);
    },

    /** Oldest first. */
    async list(workflowId: string, page: PageRequest): Promise<Page<TestCaseView>> {
      await draftOf(store, workflowId);
      const where = { workflowId, id: { gt: page.before } };
      const rows = await store.read(({ testCase }) =>
        testCase.findMany({ where, orderBy: { id: 'asc' }, take: page.limit + 1 }),
      );
      return toPage(
        rows.map(({ id, name, body }) => ({ id, name, ...JSON.parse(body) })),
        page,
      );
    },

    /** All of them, or none. Gives their ids. */
    async add(workflowId: string, cases: TestCase[]): Promise<string[]> {
      await draftOf(store, workflowId);
      const rows = cases.map((added) => ({ id: newId('case'), workspaceId, workflowId, ...columnsOf(added) }));
      const room = {
        sql: `UPDATE "TestSet" SET "revision" = "revision" WHERE "workflowId" = ?
          AND (SELECT COUNT(*) FROM "TestCase" WHERE "workflowId" = ?) <= ?`,
        params: [workflowId, workflowId, LIMITS.testCases - rows.length],
        guarded: true,
      };
      await change(workflowId, room, ...insertInto('TestCase', rows)).catch((error) => {
        throw error instanceof ConflictError ? tooManyCases() : error;
      });
      return rows.map(({ id }) => id);
    },

    async replace(id: string, edited: TestCase): Promise<void> {
      const { name, body } = columnsOf(edited);
      const update = 'UPDATE "TestCase" SET "name" = ?, "body" = ? WHERE "id" = ?';
      await change(await workflowOf(id), { sql: update, params: [name, body, id] });
    },

    async remove(id: string): Promise<void> {
      await change(await workflowOf(id), { sql: 'DELETE FROM "TestCase" WHERE "id" = ?', params: [id] });
    },

    async clear(workflowId: string): Promise<void> {
      await draftOf(store, workflowId);
      await change(workflowId, { sql: 'DELETE FROM "TestCase" WHERE "workflowId" = ?', params: [workflowId] });
    },
  };
}
