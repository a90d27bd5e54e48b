import { hasCode } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import type { Sql } from '@/lib/platform/database';
import { membersOf } from '@/lib/services/members/roll';
import { exported } from '@/lib/services/workflows/transfer';
import { type Member, pack } from '../backup/archive';
import { type StoredFile, whole } from '../stored-files';
import { type Column, quoted, type Table } from '../tables';
import { stretchesOf, tenantTables } from './rows';

type Row = Record<string, unknown>;

/** They are the operator's, and no part of the workspace's own data. */
const WITHHELD_TABLES = ['OutgoingMail', 'WorkspacePolicy'];
/** Secrets, what they are derived from or checked against, and what a provider said to the operator. */
const WITHHELD_COLUMNS = /^(salt|stamp|signIn|publicId|problem)$|(ciphertext|hash|secret|password|token)$/i;
const WORKFLOW_FILES = ['Workflow.draft', 'Version.file'];
const PART_BYTES = 4 * 1024 * 1024;

const WORKSPACE = 'SELECT "id", "name", "defaultModel" FROM "Workspace" WHERE "id" = ?';

function member(path: string, text: string): Member {
  const content = Buffer.from(text);
  return { path, bytes: content.length, content };
}

const json = (path: string, value: unknown) => member(path, `${JSON.stringify(value, null, 2)}\n`);

function readable(table: string, { name, type }: Column, value: unknown): unknown {
  if (value === null) return null;
  // A key may have been written into a workflow.
  if (WORKFLOW_FILES.includes(`${table}.${name}`)) return exported(JSON.parse(value as string)).file;
  if (type === 'DATETIME') return new Date(value as number).toISOString();
  if (type === 'BLOB') return Buffer.from(value as Uint8Array).toString('base64');
  return type === 'BOOLEAN' ? value === 1 : value;
}

async function* rowsOf(sql: Sql, table: Table, workspaceId: string): AsyncGenerator<Row> {
  const columns = table.columns.filter(({ name }) => !WITHHELD_COLUMNS.test(name));
  const select = `SELECT ${quoted(columns.map(({ name }) => name))} FROM "${table.name}"`;
  for await (const stretch of stretchesOf(sql, table, { workspaceId })) {
    for (const row of await sql.query<Row>(`${select} WHERE ${stretch.sql}`, stretch.params)) {
      yield Object.fromEntries(columns.map((column) => [column.name, readable(table.name, column, row[column.name])]));
    }
  }
}

async function* members({ database: { sql }, files }: Platform, workspaceId: string): AsyncGenerator<Member> {
  const counts: Record<string, number> = {};
  const missingFiles: string[] = [];

  async function* attachments(table: string, row: Row): AsyncGenerator<Member> {
    if (table === 'Workflow') yield json(`workflows/${row.id}.json`, row.draft);
    if (table !== 'File') return;
    const file = row as unknown as StoredFile;
    const content = await files.open(workspaceId, file.id).catch((error) => {
      if (!hasCode(error, 'NOT_FOUND')) throw error;
    });
    if (content) yield { path: `files/${file.id}`, bytes: file.bytes, content: whole(file, content) };
    else missingFiles.push(file.id);
  }

  const [workspace] = await sql.query<Row>(WORKSPACE, [workspaceId]);
  const members = await membersOf(sql, workspaceId);
  yield json(
    'members.json',
    members.map(({ user: { id, email }, name, role }) => ({ id, name, email, role })),
  );
  for (const table of tenantTables().filter(({ name }) => !WITHHELD_TABLES.includes(name))) {
    // An archive states a member's size before its content, so a table goes in parts.
    let [lines, parts, rows] = ['', 0, 0];
    const part = () => member(`tables/${table.name}/${String(++parts).padStart(6, '0')}.jsonl`, lines);
    for await (const row of rowsOf(sql, table, workspaceId)) {
      yield* attachments(table.name, row);
      rows++;
      lines += `${JSON.stringify(row)}\n`;
      if (lines.length < PART_BYTES) continue;
      yield part();
      lines = '';
    }
    if (lines) yield part();
    counts[table.name] = rows;
  }
  yield json('manifest.json', { format: 1, workspace, exportedAt: new Date(), rows: counts, missingFiles });
}

/** All of a workspace but its secrets, as a .tar.gz that is made while it is read. */
export const exportWorkspace = (platform: Platform, workspaceId: string) => pack(members(platform, workspaceId));
