import { notFound } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import { type PageRequest, toPage } from '../paging';
import type { UsageView } from '../usage/schema';
import type { Policies } from './policies';
import type { WorkspaceDetail, WorkspaceSummary } from './schema';

type Row = Omit<WorkspaceSummary, 'createdAt' | 'usage'> & { createdAt: number };

const MEMBERS = 'FROM "Membership" m JOIN "User" u ON u."id" = m."userId" WHERE m."workspaceId" =';
const READ = `SELECT w."id", w."name", w."createdAt", p."suspension", (SELECT COUNT(*) ${MEMBERS} w."id") AS "members",
  (SELECT MIN(u."email") ${MEMBERS} w."id" AND m."role" = 'owner') AS "owner"
  FROM "Workspace" w LEFT JOIN "WorkspacePolicy" p ON p."workspaceId" = w."id"`;
const LIKE = `LIKE LOWER(?) ESCAPE '!'`;
const MATCHES = `(w."id" = ? OR LOWER(w."name") ${LIKE} OR EXISTS (SELECT 1 ${MEMBERS} w."id" AND u."email" ${LIKE}))`;
const PEOPLE = `SELECT u."name", u."email", m."role" ${MEMBERS} ? ORDER BY u."email"`;

/** All workspaces, as the operator sees them: who is in them and what they use, and nothing that they hold. */
export function createDirectory(
  { database: { sql }, settings }: Platform,
  policies: Policies,
  usageOf: (workspaceId: string) => Promise<UsageView>,
) {
  const summarise = async (row: Row): Promise<WorkspaceSummary> => ({
    ...row,
    createdAt: new Date(row.createdAt).toISOString(),
    usage: await usageOf(row.id),
  });

  async function find(id: string): Promise<Row> {
    const [row] = await sql.query<Row>(`${READ} WHERE w."id" = ?`, [id]);
    if (!row) throw notFound('workspace');
    return row;
  }

  return {
    find,

    /** Newest first. `search` is an id, or part of a name or of a member's address. */
    async list({ search = '', ...request }: PageRequest & { search?: string | undefined }) {
      const pattern = `%${search.replace(/[!%_]/g, '!$&')}%`;
      const earlier = request.before === undefined ? [] : [request.before];
      const text = `${READ} WHERE ${MATCHES} ${earlier.length > 0 ? 'AND w."id" < ?' : ''} ORDER BY w."id" DESC LIMIT ?`;
      const page = toPage(
        await sql.query<Row>(text, [search, pattern, pattern, ...earlier, request.limit + 1]),
        request,
      );
      return { ...page, items: await Promise.all(page.items.map(summarise)) };
    },

    async get(id: string): Promise<WorkspaceDetail> {
      return {
        ...(await summarise(await find(id))),
        people: await sql.query(PEOPLE, [id]),
        grants: (await policies.read(id)).grants,
        everyones: {
          hosts: settings.allowHosts.map(({ host, port }) => (port ? `${host}:${port}` : host)),
          mcpCommands: settings.mcpCommands.map(({ command }) => command),
        },
      };
    },
  };
}
