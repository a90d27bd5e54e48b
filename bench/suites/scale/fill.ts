// Fills a database with copies of real runs, in SQL, since making a million would take minutes.
import { randomInt } from 'node:crypto';
import { quoted, schemaTables } from '@/lib/operations/tables';
import { openPlatform } from '@/lib/platform';
import type { Param } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import type { RunView, Trigger } from '@/lib/services/runs/schema';
import type { Settings } from '@/tests/support/server-process';

/** One share of the copies: whose rows they have, and where they lie. */
export interface Share extends Pick<RunView, 'id' | 'workflowId' | 'versionId'> {
  workspaceId: string;
  trigger: Trigger;
}

type Period = Record<'since' | 'until', number>;

const RUNS_AT_ONCE = 100_000;
/** A prime, so that neighbours in time come from shares that lie far apart. */
const STRIDE = 7919;

const digits = (value: string, length: number) =>
  Array.from({ length }, (_, place) => {
    const digit = `CAST(${value} / ${32 ** (length - 1 - place)} % 32 AS INTEGER)`;
    return `substr('0123456789abcdefghjkmnpqrstvwxyz', ${digit} + 1, 1)`;
  }).join(' || ');

const DIALECTS = {
  sqlite: { time: (ms: string) => ms, day: (ms: string) => `date(${ms} / 1000, 'unixepoch')` },
  postgresql: {
    time: (ms: string) => `to_timestamp(${ms} / 1000.0)`,
    day: (ms: string) => `to_char(to_timestamp(${ms} / 1000), 'YYYY-MM-DD')`,
  },
};

/** Opens a statement in which `timed` gives each `n` from `first` to `last` its time `at`, of `count` in a period. */
const timed = (first: number, last: number, count: number, { since, until }: Period) =>
  `WITH RECURSIVE "numbers"("n") AS (SELECT CAST(${first} AS BIGINT) UNION ALL SELECT "n" + 1 FROM "numbers" WHERE "n" < ${last}),
  "timed" AS (SELECT "n", ${since} + "n" * ${until - since} / ${count} AS "at" FROM "numbers")`;

const TIMED_ID = `${digits('"at"', 9)} || ${digits('"n"', 5)}`;

export async function openFiller(settings: Settings) {
  const platform = await openPlatform(settings);
  const { sql } = platform.database;
  const { time, day } = DIALECTS[settings.DATABASE_URL ? 'postgresql' : 'sqlite'];
  const tables = schemaTables();
  const execute = (text: string, ...params: Param[]) => sql.transact([{ sql: text, params }]);

  /** Adds a row for each that `from` gives under the name `o`, alike but for `changes`. */
  function copying(table: string, changes: Record<string, string>, from: string): string {
    const names = tables.find(({ name }) => name === table)?.columns.map(({ name }) => name) ?? [];
    return `INSERT INTO "${table}" (${quoted(names)}) SELECT ${names.map((name) => changes[name] ?? `o."${name}"`)} ${from}`;
  }

  const ofCopies = (table: string, column: string) =>
    `FROM "Copy" c CROSS JOIN "${table}" o WHERE o."${column}" = c."original"`;
  const own = { workspaceId: 'c."workspaceId"', workflowId: 'c."workflowId"', trigger: 'c."trigger"' };
  const at = time('c."at"');
  const child = { ...own, runId: 'c."id"', createdAt: at };
  const childId = (prefix: string) => `'${prefix}_' || substr(c."id", 5, 19) || substr(o."id", length(o."id") - 7)`;
  const origin = `c."workspaceId", ${day('c."at"')}, c."workflowId", c."trigger", COALESCE(o."source", '')`;
  const run = { ...own, id: 'c."id"', versionId: 'c."versionId"', createdAt: at, endedAt: time('(c."at" + 900)') };
  const copies = (writer: number) => [
    copying('Run', run, ofCopies('Run', 'id')),
    copying('JournalSegment', child, ofCopies('JournalSegment', 'runId')),
    // Statements sum the calls on offered models one by one, so those are the hard case.
    copying('LedgerEntry', { ...child, id: childId('call'), offered: 'TRUE' }, ofCopies('LedgerEntry', 'runId')),
    copying('Approval', { ...child, id: childId('apr'), decidedAt: at }, ofCopies('Approval', 'runId')),
    `INSERT INTO "RunDay" SELECT ${origin}, ${writer}, COUNT(*), COUNT(o."error"), COUNT(*) * 900
      ${ofCopies('Run', 'id')} GROUP BY 1, 2, 3, 4, 5`,
    `INSERT INTO "CallDay" SELECT ${origin}, o."provider", o."model", ${writer}, COUNT(*), SUM(o."inputTokens"),
      SUM(o."outputTokens"), COALESCE(SUM(o."costNanos"), 0), COUNT(*) - COUNT(o."costNanos"), COUNT(o."durationMs"),
      COALESCE(SUM(o."durationMs"), 0), 0 ${ofCopies('LedgerEntry', 'runId')} GROUP BY 1, 2, 3, 4, 5, 6, 7`,
  ];

  return {
    sql,
    close: platform.close,

    /** Makes workspaces that each have an owner and a published copy of this run's workflow. Gives a share for each. */
    async copyWorkspace(original: Share, count: number): Promise<Share[]> {
      const shares = Array.from({ length: count }, () => ({
        ...original,
        ...{ workspaceId: newId('ws'), workflowId: newId('wf'), versionId: newId('ver') },
      }));
      const statements = shares.flatMap(({ workspaceId, workflowId, versionId }, n) => {
        const userId = newId('user');
        const row = (table: string, id: string, values: Record<string, string>) => {
          const changes = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, `'${value}'`]));
          return { sql: copying(table, changes, `FROM "${table}" o WHERE o."id" = ?`), params: [id] };
        };
        return [
          row('Workspace', original.workspaceId, { id: workspaceId, name: `Team ${n}` }),
          row('Workflow', original.workflowId, { id: workflowId, workspaceId, publishedVersionId: versionId }),
          row('Version', original.versionId, { id: versionId, workspaceId, workflowId }),
          {
            sql: 'INSERT INTO "User" ("id", "email", "name") VALUES (?, ?, ?)',
            params: [userId, `owner${n}@example.com`, `Owner ${n}`],
          },
          {
            sql: `INSERT INTO "Membership" ("workspaceId", "userId", "role") VALUES (?, ?, 'owner')`,
            params: [workspaceId, userId],
          },
        ];
      });
      await sql.transact(statements);
      return shares;
    },

    /** Conversations of three messages. Only the oldest has another workflow, is taken over or is disliked. */
    async addConversations(busy: Share, quiet: Share, count: number, period: Period): Promise<void> {
      const rare = (value: string, usual: string) => `CASE WHEN "n" = 0 THEN ${value} ELSE ${usual} END`;
      const numbered = timed(0, count - 1, count, period);
      await execute(`INSERT INTO "Conversation" ("id", "workspaceId", "workflowId", "channelId", "takenBy", "length", "preview", "updatedAt")
        ${numbered} SELECT 'conv_' || ${TIMED_ID}, '${busy.workspaceId}', ${rare(`'${quiet.workflowId}'`, `'${busy.workflowId}'`)},
        'chat', ${rare(`'member@example.com'`, 'NULL')}, 3, 'Where is my order?', ${time('"at"')} FROM "timed"`);
      for (const position of [1, 2, 3]) {
        await execute(`INSERT INTO "ChatMessage" ("conversationId", "position", "workspaceId", "kind", "key", "text", "voice", "rating", "createdAt")
          ${numbered} SELECT 'conv_' || ${TIMED_ID}, ${position}, '${busy.workspaceId}', 'visitor', '${position}', 'Where is my order?',
          FALSE, ${rare(`'down'`, `CASE WHEN "n" % 30 = ${position} THEN 'up' END`)}, ${time('"at"')} FROM "timed"`);
      }
    },

    /** Only the oldest has another actor, action and target. */
    async addAuditEvents(workspaceId: string, count: number, period: Period): Promise<void> {
      const named = `CASE WHEN "n" = 0 THEN 'rare' ELSE 'usual' END`;
      await execute(`INSERT INTO "AuditEvent" ("id", "workspaceId", "at", "actorKind", "actor", "action", "summary", "target", "details")
        ${timed(0, count - 1, count, period)}
        SELECT 'evt_' || ${TIMED_ID}, '${workspaceId}', ${time('"at"')}, 'key', ${named}, ${named}, ${named}, ${named}, '{}' FROM "timed"`);
    },

    /** Spreads runs evenly over the shares and over a period, with their journals, calls, approvals and daily sums. */
    async copyRuns(shares: Share[], count: number, period: Period): Promise<void> {
      const place = '"original" TEXT, "workspaceId" TEXT, "workflowId" TEXT, "versionId" TEXT, "trigger" TEXT';
      await execute(`CREATE TABLE "Share" ("slot" INTEGER PRIMARY KEY, ${place})`);
      await sql.transact(
        shares.map(({ id, workspaceId, workflowId, versionId, trigger }, slot) => ({
          sql: 'INSERT INTO "Share" VALUES (?, ?, ?, ?, ?, ?)',
          params: [slot, id, workspaceId, workflowId, versionId, trigger],
        })),
      );
      for (let first = 0; first < count; first += RUNS_AT_ONCE) {
        const last = Math.min(first + RUNS_AT_ONCE, count) - 1;
        const stage = `CREATE TABLE "Copy" AS ${timed(first, last, count, period)}
          SELECT 'run_' || ${TIMED_ID} || substr("original", 19) AS "id", "at", "Share".*
          FROM "timed" CROSS JOIN "Share" WHERE "slot" = "n" * ${STRIDE} % ${shares.length}`;
        await sql.transact(
          [stage, ...copies(-randomInt(1, 2 ** 31)), 'DROP TABLE "Copy"'].map((text) => ({ sql: text, params: [] })),
        );
      }
      await execute('DROP TABLE "Share"');
      // As autovacuum would have, over the weeks that these runs stand for.
      if (settings.DATABASE_URL) await execute('VACUUM ANALYZE');
    },
  };
}
