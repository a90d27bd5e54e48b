import { MillraceError } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import type { Statement, Writer } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import type { AuditEventView } from './schema';

export type Deed = Pick<AuditEventView, 'actorKind' | 'actor' | 'action' | 'summary'> &
  Partial<Pick<AuditEventView, 'actorId' | 'target' | 'targetName' | 'details'>>;

/** Workspaces' ids, and `null` for the instance's own log. */
type Logs = (string | null)[];
type Person = { id: string; email: string };

export interface Entry {
  logs: Logs;
  deed: Deed;
}

/** For this long, more of a deed that is recorded once adds nothing. */
const SITTING_MS = 15 * 60_000;

// An erased workspace keeps no rows, so the deed that erased it goes to the instance's log.
const INSERT = `INSERT INTO "AuditEvent" ("id", "workspaceId", "at", "actorKind", "actor", "actorId", "action", "summary",
  "target", "targetName", "details", "unconfirmed")
  VALUES (?, (SELECT "id" FROM "Workspace" WHERE "id" = ?), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;
const WITHDRAW = 'DELETE FROM "AuditEvent" WHERE "id" = ? AND "unconfirmed"';
const LATEST = `SELECT "action", "actorId", "at" FROM "AuditEvent"
  WHERE "workspaceId" = ? AND "target" = ? AND NOT "unconfirmed" ORDER BY "id" DESC LIMIT 1`;

function insertion(workspaceId: string | null, deed: Deed, unconfirmed = false): Statement {
  const { actorKind, actor, actorId = null, action, summary, target = null, targetName = null, details = {} } = deed;
  const what = [action, summary, target, targetName, JSON.stringify(details), unconfirmed];
  return { sql: INSERT, params: [newId('evt'), workspaceId, new Date(), actorKind, actor, actorId, ...what] };
}

const insertions = ({ logs, deed }: Entry, unconfirmed = false) => logs.map((id) => insertion(id, deed, unconfirmed));

/** After any other error, the change may have been made. */
const isRefusal = (error: unknown) => error instanceof MillraceError && error.code !== 'DATABASE_UNAVAILABLE';

export const byPerson = ({ id, email }: Person) => ({ actorKind: 'person', actor: email, actorId: id }) as const;

/** Adds entries in the transaction that makes their change. */
export async function recordIn({ auditEvent }: Writer, logs: Logs, { details = {}, ...deed }: Deed): Promise<void> {
  const fields = { ...deed, at: new Date(), details: JSON.stringify(details) };
  await auditEvent.createMany({ data: logs.map((workspaceId) => ({ id: newId('evt'), workspaceId, ...fields })) });
}

/** Nothing here changes or removes an entry that is confirmed. */
export function createRecorder({ database: { sql }, log }: Platform) {
  const record = (logs: Logs, deed: Deed) => sql.transact(insertions({ logs, deed }));

  /** What happens to an account concerns the operator, and each workspace that the account opens. */
  async function ofAccount(person: Person, action: string, summary: string, details = {}): Promise<Entry> {
    const memberships = await sql.query<{ workspaceId: string }>(
      'SELECT "workspaceId" FROM "Membership" WHERE "userId" = ?',
      [person.id],
    );
    const logs = [null, ...memberships.map(({ workspaceId }) => workspaceId)];
    return { logs, deed: { ...byPerson(person), action, summary, details } };
  }

  return {
    record,
    ofAccount,
    /** For a commit that must not land without its record. */
    insertion,

    recordOfAccount: async (...deed: Parameters<typeof ofAccount>) =>
      sql.transact(insertions(await ofAccount(...deed))),

    /**
     * Makes a change with its entry stored first, as unconfirmed, so that no crash leaves the change unrecorded.
     * `complete` gives the entries that take its place, with what only the result can tell.
     */
    async during<Result>(
      entry: Entry,
      change: () => Result | Promise<Result>,
      complete: (result: Result) => Entry[] | Promise<Entry[]> = () => [entry],
    ): Promise<Result> {
      const announced = insertions(entry, true);
      await sql.transact(announced);
      const withdrawals = announced.map(({ params: [id = null] }) => ({ sql: WITHDRAW, params: [id] }));
      // The answer may hold a key that is shown only once, so it leaves all the same.
      async function settle(outcome: () => Entry[] | Promise<Entry[]>): Promise<void> {
        try {
          await sql.transact([...withdrawals, ...(await outcome()).flatMap((made) => insertions(made))]);
        } catch (err) {
          log.error({ err, deed: entry.deed }, 'An entry of the audit log stays unconfirmed');
        }
      }
      try {
        const result = await change();
        await settle(() => complete(result));
        return result;
      } catch (error) {
        if (isRefusal(error)) await settle(() => []);
        throw error;
      }
    },

    /** Whether the deed goes on with a burst, such as the saves of a draft. Anything else done to its target ends one. */
    async repeats(workspaceId: string, deed: Deed): Promise<boolean> {
      const [latest] = await sql.query<Deed & { at: number }>(LATEST, [workspaceId, deed.target ?? null]);
      return latest?.action === deed.action && latest.actorId === deed.actorId && latest.at > Date.now() - SITTING_MS;
    },
  };
}

export type Recorder = ReturnType<typeof createRecorder>;
