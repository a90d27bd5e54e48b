import { hkdfSync } from 'node:crypto';
import { MillraceError } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import { seal, unseal } from '@/lib/platform/crypto';
import type { Statement } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { DAY_MS } from '@/lib/time';
import type { MailView } from '../operator/schema';
import type { Letter } from './compose';

export interface Mail extends Letter {
  /** One address. */
  to: string;
  /** When its link stops working. It is given up then, and after a day in any case. */
  expiresAt?: Date | undefined;
  /** Mail about a workspace is erased with it. */
  workspaceId?: string | undefined;
}

interface Row {
  id: string;
  recipient: string;
  ciphertext: string;
  attempts: number;
}

/** An attempt that a crash cut short is made again after this long. */
const ATTEMPT_MS = 120_000;
const FIRST_RETRY_MS = 10_000;
const LAST_RETRY_MS = 1_800_000;
const FAILURES_KEPT_MS = 7 * DAY_MS;

const ADD = `INSERT INTO "OutgoingMail" ("id", "workspaceId", "recipient", "ciphertext", "dueAt", "expiresAt")
  VALUES (?, ?, ?, ?, ?, ?)`;
const DUE = 'SELECT "id" FROM "OutgoingMail" WHERE "dueAt" <= ? ORDER BY "dueAt" LIMIT 5';
const CLAIM = `UPDATE "OutgoingMail" SET "dueAt" = ?, "attempts" = "attempts" + 1, "error" = NULL
  WHERE "id" = ? AND "dueAt" <= ? RETURNING "id", "recipient", "ciphertext", "attempts"`;
const PUT_OFF = 'UPDATE "OutgoingMail" SET "dueAt" = ?, "error" = ? WHERE "id" = ? AND "dueAt" IS NOT NULL';
const GIVE_UP = `UPDATE "OutgoingMail" SET "dueAt" = NULL, "ciphertext" = '', "error" = COALESCE(?, "error")`;
const EXPIRED = '"dueAt" IS NOT NULL AND "expiresAt" <= ?';
const STALE = `SELECT 1 FROM "OutgoingMail" WHERE (${EXPIRED}) OR "expiresAt" <= ? LIMIT 1`;
const WAITING = 'SELECT COUNT("dueAt") AS "waiting" FROM "OutgoingMail"';
const FAILURES = `SELECT "id", "recipient" AS "to", "attempts", "dueAt", COALESCE("error", 'It expired unsent.') AS "error"
  FROM "OutgoingMail" WHERE "error" IS NOT NULL OR "dueAt" IS NULL ORDER BY "id" DESC LIMIT 20`;

/** Any number of processes may work on it. A mail is sent at least once, and twice only if a crash follows its sending. */
export function createOutbox({ database: { sql }, keys, log }: Platform) {
  const key = Buffer.from(hkdfSync('sha256', keys.session, 'millrace', 'outbox', 32));
  const run = (text: string, ...params: Statement['params']) => sql.transact([{ sql: text, params }]);

  async function attempt(id: string, send: (mail: Letter & { id: string; to: string }) => Promise<void>) {
    const [row] = await sql.mutate<Row>(CLAIM, [new Date(Date.now() + ATTEMPT_MS), id, new Date()]);
    if (!row) return;
    try {
      await send({ ...JSON.parse(unseal(key, row.ciphertext, id)), id, to: row.recipient });
    } catch (error) {
      if (!(error instanceof MillraceError)) throw error;
      log.warn({ mail: id, attempt: row.attempts, reason: error.message }, 'A mail was not sent');
      if (!error.transient) return run(`${GIVE_UP} WHERE "id" = ?`, error.message, id);
      const pause = Math.min(FIRST_RETRY_MS * 2 ** (row.attempts - 1), LAST_RETRY_MS);
      return run(PUT_OFF, new Date(Date.now() + pause), error.message, id);
    }
    await run('DELETE FROM "OutgoingMail" WHERE "id" = ?', id);
  }

  return {
    add({ to, workspaceId, expiresAt, subject, text, link }: Mail): Statement {
      const id = newId('mail');
      const end = new Date(Math.min(Date.now() + DAY_MS, expiresAt?.getTime() ?? Infinity));
      const ciphertext = seal(key, JSON.stringify({ subject, text, link }), id);
      return { sql: ADD, params: [id, workspaceId ?? null, to, ciphertext, new Date(), end] };
    },

    /** Empties the mail that has expired, and forgets old failures. */
    async sweep(): Promise<void> {
      const [now, old] = [new Date(), new Date(Date.now() - FAILURES_KEPT_MS)];
      if ((await sql.query(STALE, [now, old])).length === 0) return;
      await run(`${GIVE_UP} WHERE ${EXPIRED}`, null, now);
      await run('DELETE FROM "OutgoingMail" WHERE "expiresAt" <= ?', old);
    },

    /** Tries a few of the mails that are due. Gives whether there were any. */
    async sendSome(send: Parameters<typeof attempt>[1]): Promise<boolean> {
      const due = await sql.query<{ id: string }>(DUE, [new Date()]);
      await Promise.all(due.map(({ id }) => attempt(id, send)));
      return due.length > 0;
    },

    async describe(): Promise<Pick<MailView, 'waiting' | 'failures'>> {
      type Failure = { id: string; to: string; attempts: number; error: string; dueAt: number | null };
      const [count] = await sql.query<{ waiting: number }>(WAITING, []);
      const failures = (await sql.query<Failure>(FAILURES, [])).map(({ dueAt, ...failure }) => ({
        ...failure,
        retryAt: dueAt === null ? null : new Date(dueAt).toISOString(),
      }));
      return { waiting: count?.waiting ?? 0, failures };
    },

    /** Ends the pause of every mail whose last attempt failed. */
    hurry: () =>
      run('UPDATE "OutgoingMail" SET "dueAt" = ? WHERE "dueAt" IS NOT NULL AND "error" IS NOT NULL', new Date()),
  };
}
