import { History } from '@/lib/engine/history';
import { MillraceError, notFound } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Page, PageRequest } from '../paging';
import { withinSize } from '../size';
import type { Store } from '../store';
import { keepWithinBounds } from './bounds';
import type { RevisionView, RunVariablesView, VariableInput, VariableView } from './schema';

export interface VariableSnapshot {
  revision: number;
  values: ReadonlyMap<string, unknown>;
}

interface Stamped {
  type: string;
  revision: number;
  actor: string;
  createdAt: number | Date;
}

interface Row extends Stamped {
  name: string;
  /** JSON, whatever the type. */
  value: string;
}

interface Change extends Partial<Pick<VariableInput, 'type' | 'basedOn'>> {
  value: string | null;
}

const COLUMNS = '"name", "type", "value", "revision", "actor", "createdAt"';
const FIRST_SEGMENT = '"runId" = ? AND "sequence" = (SELECT MIN("sequence") FROM "JournalSegment" WHERE "runId" = ?)';
const IN_FORCE = `"value" IS NOT NULL AND ("name", "revision") IN (
  SELECT "name", MAX("revision") FROM "VariableRevision" WHERE "workspaceId" = ? AND "revision" <= ? GROUP BY "name")`;

function toChange({ type, revision, actor, createdAt }: Stamped) {
  return {
    type: type as VariableView['type'],
    revision,
    updatedBy: actor,
    updatedAt: new Date(createdAt).toISOString(),
  };
}

const toView = (row: Row): VariableView => ({ name: row.name, value: JSON.parse(row.value), ...toChange(row) });

function overtaken(name: string, basedOn: number, actor: string | undefined): MillraceError {
  if (basedOn > 0)
    return new MillraceError('REVISION_MISMATCH', `${actor || 'Someone'} has changed ${name} meanwhile.`);
  const message = `A variable named ${name} exists. Choose another name, or change that one.`;
  return new MillraceError('NAME_TAKEN', message, { details: { field: 'name' } });
}

export function createVariables(store: Store) {
  const { workspaceId } = store;

  const rowsAt = (revision: number) =>
    store.select<Row>('VariableRevision', COLUMNS, IN_FORCE, [workspaceId, revision]);

  const latest = store.recent('variablesRevision', {
    async load() {
      const [row] = await store.select<{ variablesRevision: number }>('Workspace', '"variablesRevision"');
      if (!row) throw notFound('workspace');
      return row.variablesRevision;
    },
  });

  const snapshots = store.lasting<VariableSnapshot & { size: number }>('variables', {
    async load(key) {
      const revision = Number(key);
      const rows = await rowsAt(revision);
      const size = rows.reduce((sum, { name, value }) => sum + name.length + value.length, 0);
      return { revision, values: new Map(rows.map(({ name, value }) => [name, JSON.parse(value)])), size };
    },
    sizeOf: ({ size }) => size,
  });

  const at = (revision: number): Promise<VariableSnapshot> => snapshots.get(String(revision));

  /** A null value deletes. Edits take turns at the workspace's row, so revisions are committed in order. */
  async function append(name: string, { type, value, basedOn }: Change, actor: string): Promise<Stamped> {
    const stamped = await store.write(async (tables) => {
      const { workspace, variableRevision } = tables;
      const advance = (increment: number) =>
        workspace.update({ where: { id: workspaceId }, data: { variablesRevision: { increment } } });
      await advance(0);
      const last = await variableRevision.findFirst({ where: { name }, orderBy: { revision: 'desc' } });
      const standing = last?.value === null ? null : last;
      if (value === null && !standing) throw notFound('variable');
      if (basedOn !== undefined && basedOn !== (standing?.revision ?? 0)) throw overtaken(name, basedOn, last?.actor);
      if (standing && standing.type === type && standing.value === value) return standing;

      const { variablesRevision: revision } = await advance(1);
      const bytes = Buffer.byteLength(value ?? '');
      const data = { workspaceId, name, revision, type: type ?? standing?.type ?? 'text', value, bytes, actor };
      const row = await variableRevision.create({ data });
      if (value !== null) await keepWithinBounds(tables);
      return row;
    });
    latest.forget('');
    return stamped;
  }

  const revisionsAt = async (revision: number) => {
    const rows = await store.select<Row>('VariableRevision', '"name", "revision"', IN_FORCE, [workspaceId, revision]);
    return new Map(rows.map((row) => [row.name, row.revision]));
  };

  return {
    at,
    current: () => latest.get('').then(at),

    async list(): Promise<VariableView[]> {
      return (await rowsAt(await latest.get(''))).map(toView).sort((a, b) => (a.name < b.name ? -1 : 1));
    },

    /** As it is, or as it stood at a revision. */
    async get(name: string, revision?: number): Promise<VariableView> {
      const params = [name, workspaceId, revision ?? (await latest.get(''))];
      const [row] = await store.select<Row>('VariableRevision', COLUMNS, `"name" = ? AND ${IN_FORCE}`, params);
      if (!row) throw notFound('variable');
      return toView(row);
    },

    /** Newest first. A deleted variable keeps its history. */
    async history(name: string, page: PageRequest): Promise<Page<RevisionView>> {
      const where = { name, ...(page.before !== undefined && { revision: { lt: Number(page.before) } }) };
      const rows = await store.read(({ variableRevision }) =>
        variableRevision.findMany({
          where,
          omit: { value: true },
          orderBy: { revision: 'desc' },
          take: page.limit + 1,
        }),
      );
      if (rows.length === 0 && page.before === undefined) throw notFound('variable');
      const items = rows.slice(0, page.limit).map((row) => ({ ...toChange(row), deleted: row.bytes === 0 }));
      return { items, next: rows.length > page.limit ? String(items.at(-1)?.revision) : null };
    },

    /** Which revision of each of these variables a run reads. */
    async ofRun(runId: string, names: string[]): Promise<RunVariablesView> {
      const [opening] = await store.select<{ body: string }>('JournalSegment', '"body"', FIRST_SEGMENT, [runId, runId]);
      if (!opening) throw notFound('run');
      const history = new History(Date.now);
      history.load(opening.body);
      const [then, now] = [await revisionsAt(history.variablesRevision), await revisionsAt(await latest.get(''))];
      const items = names.flatMap((name) => {
        const revision = then.get(name);
        return revision === undefined ? [] : { name, revision, changedSince: now.get(name) !== revision };
      });
      return { revision: history.variablesRevision, items };
    },

    /** A value that is already in force makes no new revision. */
    async put(name: string, { type, value, basedOn }: VariableInput, actor = ''): Promise<VariableView> {
      const json = withinSize(JSON.stringify(value), LIMITS.variableBytes, 'variable');
      return { name, value, ...toChange(await append(name, { type, value: json, basedOn }, actor)) };
    },

    async remove(name: string, actor: string): Promise<void> {
      await append(name, { value: null }, actor);
    },
  };
}

export type Variables = ReturnType<typeof createVariables>;
