import { hashToken } from '@/lib/platform/crypto';
import type { Sql } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import type { Role } from '@/lib/rights';
import { DAY_MS } from '@/lib/time';
import { createTallies } from '../tallies';
import type { UserView } from './schema';

export interface Account {
  id: string;
  name: string;
  email: string;
  passwordHash: string | null;
}

/** What next-auth puts into the cookie. */
export type SessionUser = Omit<Account, 'passwordHash'>;

export interface Session {
  user: UserView;
  /** Undefined unless the person is a member of the workspace that was asked for. */
  membership: { workspaceId: string; role: Role; emailConfirmed: boolean } | undefined;
  /** No workspace was asked for, and there was more than one to choose from. */
  isAmbiguous: boolean;
}

type Row = Account & { isOperator: number; workspaceId: string | null; role: Role; confirmed: number };

/** A column of a query that joins a user and a membership. */
export const EMAIL_CONFIRMED = 'CASE WHEN "emailVerified" OR "vouched" THEN 1 ELSE 0 END AS "confirmed"';

const READ = `SELECT "id", "name", "email", "isOperator", "passwordHash", "workspaceId", "role", ${EMAIL_CONFIRMED}
  FROM "User" LEFT JOIN "Membership" ON "userId" = "id" AND "workspaceId" = COALESCE(?, "workspaceId")
  WHERE "id" = ? AND NOT EXISTS (SELECT 1 FROM "Tally" WHERE "key" = ?)
  ORDER BY "Membership"."createdAt", "workspaceId" LIMIT 2`;

const LIFE_MS = 30 * DAY_MS;

/** What sessions and tickets name their user by. It changes with the password, so a new password ends them all. */
export const subjectOf = ({ id, passwordHash }: Account) => `${id}.${hashToken(passwordHash ?? '').slice(0, 16)}`;

/** A new session. Its end is part of its name, since next-auth renews any cookie that it is shown. */
export const sessionUser = (user: Account): SessionUser => ({
  id: `${subjectOf(user)} ${newId('login')} ${Date.now() + LIFE_MS}`,
  name: user.name,
  email: user.email,
});

function partsOf(name: string) {
  const [subject = '', id, endsAt = 0] = name.split(' ');
  return { subject, signedOutKey: `signed-out/${id}`, leftMs: Number(endsAt) - Date.now() };
}

/** Ends this session alone. The note of that is kept for as long as the session would have lasted. */
export async function endSession(sql: Sql, name: string): Promise<void> {
  const { signedOutKey, leftMs } = partsOf(name);
  if (leftMs > 0) await createTallies(sql).use({ key: signedOutKey, count: 1, seconds: Math.ceil(leftMs / 1000) });
}

/** Without `workspaceId`, it is in the workspace that the person joined first. Resolves to nothing if it has ended. */
export async function findSession(sql: Sql, name: string, workspaceId?: string): Promise<Session | undefined> {
  const { subject, signedOutKey, leftMs } = partsOf(name);
  if (leftMs <= 0) return undefined;
  const [row, another] = await sql.query<Row>(READ, [workspaceId ?? null, subject.split('.')[0] ?? '', signedOutKey]);
  if (!row || subjectOf(row) !== subject) return undefined;
  const { id, email, isOperator, role } = row;
  return {
    user: { id, name: row.name, email, isOperator: isOperator === 1 },
    membership:
      row.workspaceId === null
        ? undefined
        : { workspaceId: row.workspaceId, role, emailConfirmed: row.confirmed === 1 },
    isAmbiguous: another !== undefined,
  };
}
