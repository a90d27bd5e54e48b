import { notFound } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { withinSize } from '../size';
import type { Store } from '../store';
import type { VariableInput, VariableView } from './schema';

export interface VariableSnapshot {
  revision: number;
  values: ReadonlyMap<string, unknown>;
}

interface Row {
  name: string;
  type: VariableView['type'];
  /** JSON, whatever the type. */
  value: string;
  createdAt: number;
}

const IN_FORCE = `"value" IS NOT NULL AND ("name", "revision") IN (
  SELECT "name", MAX("revision") FROM "VariableRevision" WHERE "workspaceId" = ? AND "revision" <= ? GROUP BY "name")`;

function toView({ name, type, value, createdAt }: Row): VariableView {
  return { name, type, value: JSON.parse(value), updatedAt: new Date(createdAt).toISOString() };
}

export function createVariables(store: Store) {
  const { workspaceId } = store;

  const rowsAt = (revision: number) =>
    store.select<Row>('VariableRevision', '"name", "type", "value", "createdAt"', IN_FORCE, [workspaceId, revision]);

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
  async function append(name: string, type: string, value: string | null): Promise<Date> {
    const { createdAt } = await store.write(async ({ workspace, variableRevision }) => {
      const { variablesRevision: revision } = await workspace.update({
        where: { id: workspaceId },
        data: { variablesRevision: { increment: 1 } },
      });
      return variableRevision.create({ data: { workspaceId, name, revision, type, value } });
    });
    latest.forget('');
    return createdAt;
  }

  return {
    at,
    current: () => latest.get('').then(at),

    async list(): Promise<VariableView[]> {
      return (await rowsAt(await latest.get(''))).map(toView).sort((a, b) => (a.name < b.name ? -1 : 1));
    },

    async put(name: string, { type, value }: VariableInput): Promise<VariableView> {
      const updatedAt = await append(name, type, withinSize(JSON.stringify(value), LIMITS.variableBytes, 'variable'));
      return { name, type, value, updatedAt: updatedAt.toISOString() };
    },

    async remove(name: string): Promise<void> {
      const last = await store.read(({ variableRevision }) =>
        variableRevision.findFirst({ where: { name }, orderBy: { revision: 'desc' } }),
      );
      if (!last || last.value === null) throw notFound('variable');
      await append(name, last.type, null);
    },
  };
}

export type Variables = ReturnType<typeof createVariables>;
