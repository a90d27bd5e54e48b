import type { Question } from '@/lib/engine/question';
import type { Sql, Statement } from '@/lib/platform/database';
import type { RunStatus, Trigger } from '@/lib/services/runs/schema';

// The SQL of a run's own rows. It is plain, so that SQLite and PostgreSQL both understand it.

/** What never changes about a run. */
export interface RunIdentity {
  id: string;
  workspaceId: string;
  workflowId: string;
  versionId: string;
  trigger: Trigger;
  /** The API key or the channel that started it. */
  source: string | null;
  createdAt: number;
}

/** The summary and the lease, which each commit rewrites. */
export interface RunState {
  status: RunStatus;
  /** Null for a run that has succeeded, if the output is so long that only the journal has it. */
  output: string | null;
  error: string | null;
  totalTokens: number;
  costNanos: number | null;
  endedAt: number | null;
  leased: boolean;
  dueAt: number | null;
}

const LARGEST_INT = 2 ** 31 - 1;

const date = (time: number | null) => (time === null ? null : new Date(time));
// Counts and texts come from outside, and a value that a column refuses would wedge its run.
const int = (count: number) => Math.min(count, LARGEST_INT);
const bigint = (amount: number | null) => (amount === null ? null : BigInt(Math.min(amount, Number.MAX_SAFE_INTEGER)));
const text = (value: string) => value.replaceAll('\0', '\uFFFD');

function stateParams(state: RunState): Statement['params'] {
  const { status, output, error, totalTokens, costNanos, endedAt, leased, dueAt } = state;
  return [status, output, error, int(totalTokens), bigint(costNanos), date(endedAt), leased, date(dueAt)];
}

export const FIRST_FENCE = 1;

export function insertRun(run: RunIdentity, state: RunState): Statement {
  return {
    sql: `INSERT INTO "Run" ("id", "workspaceId", "workflowId", "versionId", "trigger", "source", "createdAt", "fence",
      "status", "output", "error", "totalTokens", "costNanos", "endedAt", "leased", "dueAt")
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    params: [
      run.id,
      run.workspaceId,
      run.workflowId,
      run.versionId,
      run.trigger,
      run.source,
      date(run.createdAt),
      FIRST_FENCE,
      ...stateParams(state),
    ],
  };
}

/** Fails its whole commit if someone has claimed the run since. */
export function updateRun(runId: string, fence: number, state: RunState): Statement {
  return {
    sql: `UPDATE "Run" SET "status" = ?, "output" = ?, "error" = ?, "totalTokens" = ?, "costNanos" = ?, "endedAt" = ?,
      "leased" = ?, "dueAt" = ? WHERE "id" = ? AND "fence" = ?`,
    params: [...stateParams(state), runId, fence],
    guarded: true,
  };
}

export function claimRun(runId: string, fence: number, now: number, leaseEnd: number): Statement {
  return {
    sql: `UPDATE "Run" SET "fence" = "fence" + 1, "leased" = TRUE, "dueAt" = ?
      WHERE "id" = ? AND "fence" = ? AND ("leased" = FALSE OR "dueAt" <= ?)`,
    params: [date(leaseEnd), runId, fence, date(now)],
    guarded: true,
  };
}

/** For a server that knows it is the only one: whoever held a lease is gone. */
export function expireLeases(now: number): Statement {
  return { sql: 'UPDATE "Run" SET "dueAt" = ? WHERE "dueAt" > ? AND "leased" = TRUE', params: [date(now), date(now)] };
}

export function insertSegment({ id, workspaceId }: RunIdentity, sequence: number, body: string): Statement {
  return {
    sql: 'INSERT INTO "JournalSegment" ("runId", "sequence", "workspaceId", "body") VALUES (?, ?, ?, ?)',
    params: [id, sequence, workspaceId, body],
  };
}

/** A key that is taken fails a guard and raises no error, so that one pass over a commit finds all such keys. */
export function insertIdempotencyKey(
  { id, workspaceId, workflowId }: Pick<RunIdentity, 'id' | 'workspaceId' | 'workflowId'>,
  key: string,
): Statement {
  return {
    sql: 'INSERT INTO "IdempotencyKey" ("workspaceId", "workflowId", "key", "runId") VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING',
    params: [workspaceId, workflowId, key, id],
    guarded: true,
  };
}

export function deleteSignal(id: string): Statement {
  return { sql: 'DELETE FROM "Signal" WHERE "id" = ?', params: [id] };
}

export function insertApproval(
  run: RunIdentity,
  id: string,
  node: { id: string; name: string },
  question: Question,
  expiresAt: number | null,
): Statement {
  const { kind, audience = 'staff', prompt, fields = [], tool = null, assignees = [] } = question;
  return {
    sql: `INSERT INTO "Approval" ("id", "workspaceId", "workflowId", "runId", "node", "kind", "audience", "prompt", "form",
      "status", "createdAt", "expiresAt") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'open', ?, ?)`,
    params: [
      id,
      run.workspaceId,
      run.workflowId,
      run.id,
      node.id,
      kind,
      audience,
      text(prompt),
      JSON.stringify({ fields, tool, assignees, nodeName: node.name }),
      new Date(),
      date(expiresAt),
    ],
  };
}

/** Nobody is told of a test run's questions: its author is watching. */
export function insertNotices(
  { workspaceId, trigger }: RunIdentity,
  approvalId: string,
  { assignees, slack }: Question,
): Statement[] {
  // Whoever began a test, or asked Copilot, sees the question in the Studio.
  const places =
    trigger === 'test' || trigger === 'copilot'
      ? {}
      : { ...(assignees?.length && { mail: null }), ...(slack && { slack }) };
  return Object.entries(places).map(([medium, place]) => ({
    sql: 'INSERT INTO "ApprovalNotice" ("approvalId", "medium", "workspaceId", "place", "dueAt") VALUES (?, ?, ?, ?, ?)',
    params: [approvalId, medium, workspaceId, JSON.stringify(place), new Date()],
  }));
}

export function withdrawApproval(id: string): Statement {
  return {
    sql: `UPDATE "Approval" SET "status" = 'withdrawn', "decidedAt" = ? WHERE "id" = ? AND "status" = 'open'`,
    params: [new Date(), id],
  };
}

export type RunLease = RunIdentity & { status: RunStatus; fence: number; leased: number; dueAt: number | null };

export async function readLease(sql: Sql, runId: string): Promise<RunLease | undefined> {
  const rows = await sql.query<RunLease>(
    `SELECT "id", "workspaceId", "workflowId", "versionId", "trigger", "source", "createdAt", "status", "fence",
      "leased", "dueAt" FROM "Run" WHERE "id" = ?`,
    [runId],
  );
  return rows[0];
}

export async function readJournalBytes(sql: Sql, runId: string): Promise<number> {
  const text = 'SELECT SUM(OCTET_LENGTH("body")) AS "bytes" FROM "JournalSegment" WHERE "runId" = ?';
  const [row] = await sql.query<{ bytes: number | null }>(text, [runId]);
  return row?.bytes ?? 0;
}

export function readSignals(sql: Sql, runId: string): Promise<{ id: string; body: string }[]> {
  return sql.query('SELECT "id", "body" FROM "Signal" WHERE "runId" = ? ORDER BY "id"', [runId]);
}

export async function readIdempotencyKey(
  sql: Sql,
  workspaceId: string,
  workflowId: string,
  key: string,
): Promise<string | undefined> {
  const rows = await sql.query<{ runId: string }>(
    'SELECT "runId" FROM "IdempotencyKey" WHERE "workspaceId" = ? AND "workflowId" = ? AND "key" = ?',
    [workspaceId, workflowId, key],
  );
  return rows[0]?.runId;
}
