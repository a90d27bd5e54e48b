import type { Servers } from '@/lib/gallery/demos/parts';
import type { Sql } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { insertInto } from '../knowledge/statements';
import type { Store } from '../store';
import { draftColumns } from '../workflows';
import type { Seeded } from './schema';

/** Adds the demos that the workspace has never had. One that was edited, moved or archived stays as it is. */
async function seedDemos(store: Store, sql: Sql, servers: Servers): Promise<Seeded> {
  const [{ DEMOS }, { DEMO_FOLDER: folder }, { draw }] = await Promise.all([
    import('@/lib/gallery/demos'),
    import('@/lib/gallery/demos/parts'),
    import('@/lib/gallery/draw'),
  ]);
  const now = Date.now();
  const rows = Object.entries(DEMOS).map(([demo, sketch], at) => {
    // The list shows the last changed first.
    const time = new Date(now - at);
    const place = { id: newId('wf'), workspaceId: store.workspaceId, folder, demo };
    return { ...place, ...draftColumns(draw(sketch(servers))), revision: 1, createdAt: time, updatedAt: time };
  });
  await sql.transact(insertInto('Workflow', rows, 'ON CONFLICT DO NOTHING'));

  type Row = { id: string; archivedAt: number | null };
  const all = await store.select<Row>('Workflow', '"id", "archivedAt"', '"demo" IS NOT NULL');
  const kept = all.filter(({ id }) => !rows.some((row) => row.id === id));
  const archived = kept.filter(({ archivedAt }) => archivedAt !== null).length;
  return { folder, added: all.length - kept.length, kept: kept.length, archived };
}

export const createSeeding = (store: Store, sql: Sql) => (servers: Servers) => seedDemos(store, sql, servers);
