import { hashToken } from '@/lib/platform/crypto';
import type { Sql } from '@/lib/platform/database';
import type { Role } from '@/lib/rights';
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
  WHERE "id" = ? ORDER BY "Membership"."createdAt", "workspaceId" LIMIT 2`;

/** What a session names its user by. It changes with the password, so a new password ends every session. */
export const subjectOf = ({ id, passwordHash }: Account) => `${id}.${hashToken(passwordHash ?? '').slice(0, 16)}`;

export const sessionUser = (user: Account): SessionUser => ({
  id: subjectOf(user),
  name: user.name,
  email: user.email,
});

/** Without `workspaceId`, it is in the workspace that the person joined first. Resolves to nothing if it has ended. */
export async function findSession(sql: Sql, subject: string, workspaceId?: string): Promise<Session | undefined> {
  const [row, another] = await sql.query<Row>(READ, [workspaceId ?? null, subject.split('.')[0] ?? '']);
  if (!row || subjectOf(row) !== subject) return undefined;
  const { id, name, email, isOperator, role } = row;
  return {
    user: { id, name, email, isOperator: isOperator === 1 },
    membership:
      row.workspaceId === null
        ? undefined
        : { workspaceId: row.workspaceId, role, emailConfirmed: row.confirmed === 1 },
    isAmbiguous: another !== undefined,
  };
}
