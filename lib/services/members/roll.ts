import type { Sql } from '@/lib/platform/database';
import { RIGHTS_OF, type Role } from '@/lib/rights';
import { EMAIL_CONFIRMED } from '../accounts/sessions';

const READ = `SELECT "id", "name", "email", "role", ${EMAIL_CONFIRMED}
  FROM "Membership" JOIN "User" ON "id" = "userId" WHERE "workspaceId" = ? ORDER BY "email"`;

/** For work in the background, which must not load Prisma. */
export async function membersOf(sql: Sql, workspaceId: string) {
  type Row = { id: string; name: string; email: string; role: Role; confirmed: number };
  const rows = await sql.query<Row>(READ, [workspaceId]);
  return rows.map(({ id, name, email, role, confirmed }) => ({
    user: { id, email },
    name,
    role,
    rights: RIGHTS_OF[role],
    emailConfirmed: confirmed === 1,
  }));
}
