import { History } from '@/lib/engine/history';
import { MillraceError, notFound } from '@/lib/errors';
import type { Sql } from '@/lib/platform/database';
import { turns } from '@/lib/platform/turns';
import { type Page, type PageRequest, toPage } from '../paging';
import type { Store } from '../store';
import { amongNewestRuns, triggersBut } from './newest';
import { hasEnded, type RunFilter, type RunStatus, type RunSummary, type RunView } from './schema';
import { leaveSignal, type Signal } from './signals';
import { StepLog } from './step-log';
import { type RunOrigin, type RunProgress, toRunView } from './views';

const SEGMENTS_AT_ONCE = 16;
const MOST_UNDER_PREFIX = 1000;
/** About as much of a journal as can be folded in one turn. */
const CHARACTERS_A_TURN = 128 * 1024;
const FACTS = `"id", "workflowId", "versionId", "trigger", "createdAt", "status", "error", "totalTokens", "costNanos",
  "endedAt"`;
const COLUMNS = `${FACTS}, "output"`;
const SUMMARY = `${FACTS}, (SELECT "name" FROM "Workflow" WHERE "Workflow"."id" = "Run"."workflowId") AS "workflowName",
  (SELECT "number" FROM "Version" WHERE "Version"."id" = "versionId") AS "version"`;

type Row = RunOrigin & Omit<RunProgress, 'output' | 'error'> & { output?: string | null; error: string | null };

const fromRow = (row: Row) =>
  toRunView(row, { ...row, output: JSON.parse(row.output ?? 'null'), error: JSON.parse(row.error ?? 'null') });

export function createRuns(store: Store, sql: Sql, admitRun: () => Promise<void>) {
  async function find<Found>(id: string, columns: string): Promise<Found> {
    const [row] = await store.select<Found>('Run', columns, '"id" = ?', [id]);
    if (!row) throw notFound('run');
    return row;
  }

  const statusOf = async (id: string) => (await find<{ status: RunStatus }>(id, '"status"')).status;
  const signal = (id: string, message: Signal) =>
    store.write((tables) => leaveSignal(tables, store.workspaceId, id, message));

  /** The journal from a segment on, read a little at a time so that a long one stalls nobody. */
  async function* segments(runId: string, from: number): AsyncGenerator<string> {
    let read = 0;
    for (let first = from; ; first += SEGMENTS_AT_ONCE) {
      const rows = await store.select<{ sequence: number; body: string }>(
        'JournalSegment',
        '"sequence", "body"',
        '"runId" = ? AND "sequence" >= ? AND "sequence" < ?',
        [runId, first, first + SEGMENTS_AT_ONCE],
      );
      const isLast = rows.length < SEGMENTS_AT_ONCE;
      // Each is let go once it is read, or a large journal would be in memory twice: as text and as values.
      rows.sort((a, b) => b.sequence - a.sequence);
      for (let row = rows.pop(); row; row = rows.pop()) {
        read += row.body.length;
        if (read > CHARACTERS_A_TURN) {
          read = 0;
          await turns.claim(store.workspaceId);
        }
        yield row.body;
      }
      if (isLast) return;
    }
  }

  /** The whole journal, folded, and how many segments it has. */
  async function history(id: string): Promise<{ history: History; length: number }> {
    const history = new History(Date.now);
    let length = 0;
    for await (const body of segments(id, 0)) {
      history.load(body);
      length++;
    }
    return { history, length };
  }

  /** A long output is in the journal alone. */
  async function withOutput(row: Row): Promise<RunView> {
    if (row.status !== 'succeeded' || row.output !== null) return fromRow(row);
    const {
      history: { run },
    } = await history(row.id);
    if (run.status !== 'succeeded') throw notFound('run');
    return { ...fromRow(row), output: run.output };
  }

  return {
    statusOf,
    segments,
    history,

    get: async (id: string): Promise<RunView> => withOutput(await find<Row>(id, COLUMNS)),

    async list({ trigger, since, until, ...filter }: RunFilter, page: PageRequest): Promise<Page<RunSummary>> {
      const newest = amongNewestRuns({
        ...filter,
        workspaceId: store.workspaceId,
        // One set of tests would bury all other runs.
        triggers: trigger ? [trigger] : triggersBut('trial'),
        since: since ? Date.parse(since) : undefined,
        until: until ? Date.parse(until) : undefined,
        before: page.before,
        limit: page.limit + 1,
      });
      const text = `SELECT ${SUMMARY} FROM "Run" WHERE ${newest.sql} ORDER BY "id" DESC`;
      const rows = await sql.query<Row & Pick<RunSummary, 'workflowName' | 'version'>>(text, newest.params);
      const summaries = rows.map((row) => {
        const { output: _, ...view } = fromRow(row);
        return { ...view, workflowName: row.workflowName, version: row.version };
      });
      return toPage(summaries, page);
    },

    /** The latest runs whose idempotency key is this prefix and then a time, in digits. Newest first. */
    async under(workflowId: string, prefix: string): Promise<Omit<RunView, 'output'>[]> {
      const rows = await store.select<Row>(
        'Run',
        FACTS,
        `"id" IN (SELECT "runId" FROM "IdempotencyKey" WHERE "workspaceId" = ? AND "workflowId" = ?
          AND "key" > ? AND "key" < ? ORDER BY "key" DESC LIMIT ${MOST_UNDER_PREFIX})`,
        [store.workspaceId, workflowId, `${prefix}0`, `${prefix}9`],
      );
      return rows.map(fromRow).sort((a, b) => (a.id < b.id ? 1 : -1));
    },

    async stepLog(id: string): Promise<StepLog> {
      await statusOf(id);
      const log = new StepLog();
      for await (const segment of segments(id, 0)) log.add(segment);
      return log;
    },

    /** A run that has ended stays as it is. */
    async requestCancel(id: string): Promise<void> {
      if (!hasEnded(await statusOf(id))) await signal(id, { kind: 'cancel' });
    },

    async requestResume(id: string): Promise<void> {
      const status = await statusOf(id);
      await admitRun();
      if (status !== 'failed')
        throw new MillraceError('NOT_RESUMABLE', `Only a failed run can be resumed, and this one is ${status}.`);
      await signal(id, { kind: 'resume' });
    },
  };
}
