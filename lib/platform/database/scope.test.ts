import { afterAll, beforeAll, expect, it } from 'vitest';
import { describeOnBothDatabases } from '@/tests/support/database';
import { readSettings } from '../settings';
import { type Database, openDatabase, type WorkspaceTables } from '.';

const key = (id, workspaceId) => ({ id, workspaceId, name: id, hash: id, prefix: id, scopes: 'read' });

describeOnBothDatabases('a workspace’s tables', (fresh) => {
  let database: Database;
  let ours: WorkspaceTables;
  const stored = (id) => database.unscoped.read((tables) => tables.apiKey.findUnique({ where: { id } }));

  beforeAll(async () => {
    database = await openDatabase(readSettings(await fresh()));
    ours = database.forWorkspace('ours');
    await database.unscoped.write(async (tables) => {
      await tables.workspace.createMany({ data: ['ours', 'theirs'].map((id) => ({ id, name: id })) });
      await tables.apiKey.createMany({ data: [key('our-key', 'ours'), key('their-key', 'theirs')] });
    });
  });
  afterAll(() => database.close());

  it('show no row of another workspace, however it is asked for', () =>
    ours.read(async ({ apiKey, workspace }) => {
      expect(await apiKey.findMany()).toMatchObject([{ id: 'our-key' }]);
      expect(await apiKey.findUnique({ where: { id: 'their-key' } })).toBeNull();
      expect(await apiKey.findFirst({ where: { OR: [{ workspaceId: 'theirs' }] } })).toBeNull();
      expect(await apiKey.count({ where: { AND: { workspaceId: 'theirs' } } })).toBe(0);
      expect(await apiKey.groupBy({ by: 'workspaceId' })).toEqual([{ workspaceId: 'ours' }]);
      expect(await workspace.findMany()).toMatchObject([{ id: 'ours' }]);
    }));

  it('keep apart lookups of two workspaces that are made in the same tick', async () => {
    const find = (tables) => tables.apiKey.findUnique({ where: { id: 'their-key' } });
    const theirs = database.forWorkspace('theirs');
    await theirs.read(find);
    expect(await Promise.all([ours.read(find), theirs.read(find)])).toMatchObject([null, { id: 'their-key' }]);
  });

  it('change no row of another workspace', async () => {
    const where = { id: 'their-key' };
    const data = { name: 'taken' };
    expect(await ours.write(({ apiKey }) => apiKey.updateMany({ where, data }))).toEqual({ count: 0 });
    expect(await ours.write(({ apiKey }) => apiKey.deleteMany({ where }))).toEqual({ count: 0 });
    await expect(ours.write(({ apiKey }) => apiKey.update({ where, data }))).rejects.toThrow();
    await expect(ours.write(({ apiKey }) => apiKey.delete({ where }))).rejects.toThrow();
    await ours
      .write(({ apiKey }) => apiKey.upsert({ where, create: key('their-key', 'theirs'), update: data }))
      .catch(() => {});
    expect(await stored('their-key')).toMatchObject(key('their-key', 'theirs'));
  });

  it('put what they write in their own workspace', async () => {
    await ours.write(async ({ apiKey }) => {
      await apiKey.create({ data: key('a', 'theirs') });
      await apiKey.createMany({ data: [key('b', 'theirs')] });
      await apiKey.upsert({ where: { id: 'c' }, create: key('c', 'theirs'), update: {} });
      await apiKey.update({ where: { id: 'a' }, data: { workspaceId: 'theirs' } });
    });
    for (const id of ['a', 'b', 'c']) expect(await stored(id)).toMatchObject({ workspaceId: 'ours' });
  });

  it('refuse what they cannot scope', async () => {
    await expect(ours.read(({ user }) => user.findMany())).rejects.toThrow('belongs to no workspace');
    await expect(ours.write((tables) => tables.$queryRaw`SELECT 1`)).rejects.toThrow('Raw SQL');
    const data = { runs: { connect: { id: 'their-run' } } };
    await expect(ours.write(({ workflow }) => workflow.update({ where: { id: 'a' }, data }))).rejects.toThrow('nested');
    await expect(database.forWorkspace(undefined).read(({ apiKey }) => apiKey.count())).rejects.toThrow('workspace id');
  });
});
