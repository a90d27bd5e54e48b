import type { Database, Param, WorkspaceTables } from '@/lib/platform/database';
import type { Memory } from './memory';

/** All that a workspace's services can reach: its own rows and its own part of the memory. */
export interface Store extends WorkspaceTables, Memory {
  /** Those that nodes need, and this server has. */
  programs: string[];
  /** Reads this workspace's rows of one table in plain SQL, so that a run never has to load Prisma. */
  select<Row>(table: string, columns: string, where?: string, params?: Param[]): Promise<Row[]>;
}

export function createStore(database: Database, memory: Memory, workspaceId: string, programs: string[]): Store {
  return {
    ...database.forWorkspace(workspaceId),
    programs,
    select(table, columns, where = 'TRUE', params = []) {
      const owner = table === 'Workspace' ? 'id' : 'workspaceId';
      const sql = `SELECT ${columns} FROM "${table}" WHERE "${owner}" = ? AND (${where})`;
      return database.sql.query(sql, [workspaceId, ...params]);
    },
    recent: (name, source) => memory.recent(`${workspaceId}/${name}`, source),
    lasting: (name, source) => memory.lasting(`${workspaceId}/${name}`, source),
  };
}
