import type { Sql, Statement } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import type { AuditEventView } from './schema';

export type Deed = Pick<AuditEventView, 'actorKind' | 'actor' | 'action' | 'summary'> &
  Partial<Pick<AuditEventView, 'actorId' | 'target' | 'targetName' | 'details'>>;

/** For this long, more of a deed that is recorded once adds nothing. */
const SITTING_MS = 15 * 60_000;

// An erased workspace keeps no rows, so the deed that erased it goes to the instance's log.
const INSERT = `INSERT INTO "AuditEvent"
  ("id", "workspaceId", "at", "actorKind", "actor", "actorId", "action", "summary", "target", "targetName", "details")
  VALUES (?, (SELECT "id" FROM "Workspace" WHERE "id" = ?), ?, ?, ?, ?, ?, ?, ?, ?, ?)`;
const LATEST = `SELECT "action", "actorId" FROM "AuditEvent" WHERE "workspaceId" = ? AND "target" = ? AND "at" > ?
  ORDER BY "id" DESC LIMIT 1`;

function insertion(workspaceId: string | null, deed: Deed): Statement {
  const { actorKind, actor, actorId = null, action, summary, target = null, targetName = null, details = {} } = deed;
  const what = [action, summary, target, targetName, JSON.stringify(details)];
  return { sql: INSERT, params: [newId('evt'), workspaceId, new Date(), actorKind, actor, actorId, ...what] };
}

export const byPerson = ({ id, email }: { id: string; email: string }) =>
  ({ actorKind: 'person', actor: email, actorId: id }) as const;

/** The only code that writes to the audit log, and it only adds. The workspace `null` is the instance's own log. */
export function createRecorder(sql: Sql) {
  const record = (workspaceIds: (string | null)[], deed: Deed) =>
    sql.transact(workspaceIds.map((id) => insertion(id, deed)));
  return {
    record,
    /** For a commit that must not land without its record. */
    insertion,

    /** For a deed that comes in bursts, such as saving a draft. Anything else done to its target ends the burst. */
    async recordOnce(workspaceId: string, deed: Deed): Promise<void> {
      const since = new Date(Date.now() - SITTING_MS);
      const [latest] = await sql.query<Deed>(LATEST, [workspaceId, deed.target ?? null, since]);
      if (latest?.action !== deed.action || latest.actorId !== deed.actorId) await record([workspaceId], deed);
    },

    /** What happens to an account concerns the operator, and each workspace that the account opens. */
    async recordOfAccount(person: { id: string; email: string }, action: string, summary: string, details = {}) {
      const memberships = await sql.query<{ workspaceId: string }>(
        'SELECT "workspaceId" FROM "Membership" WHERE "userId" = ?',
        [person.id],
      );
      const logs = [null, ...memberships.map(({ workspaceId }) => workspaceId)];
      await record(logs, { ...byPerson(person), action, summary, details });
    },
  };
}

export type Recorder = ReturnType<typeof createRecorder>;
