import { setImmediate as breathe } from 'node:timers/promises';
import { RESOURCE_REFERENCE } from '@/lib/expression/bindings';
import { compile } from '@/lib/graph/compile';
import type { Resource } from '@/lib/graph/problems';
import { catalogue } from '@/lib/nodes/catalogue';
import { writtenModel } from '../knowledge/model';
import type { Store } from '../store';
import type { UseView } from './schema';

type Kind = 'variable' | 'credential';
type Named = Pick<Resource, 'kind' | 'name'> & { node?: string };
type StoreRow = Record<'id' | 'name' | 'model', string>;

interface WorkflowRow {
  id: string;
  name: string;
  revision: number;
  publishedVersionId: string | null;
}

function namedIn(text: string): Named[] {
  return [...text.matchAll(new RegExp(RESOURCE_REFERENCE, 'g'))].map(([, kind, name]) => ({ kind, name }) as Named);
}

async function compiled(rows: Promise<{ file: string }[]>): Promise<Resource[]> {
  const [row] = await rows;
  await breathe();
  return row ? compile(JSON.parse(row.file), catalogue).resources : [];
}

/** Where a workspace's variables and credentials are used. It asks the compiler, so a mention in a note is no use. */
export function createUses(store: Store) {
  const sizeOf = (resources: Resource[]) => resources.length * 100;
  const ofVersion = store.lasting('versionUses', {
    load: (id) => compiled(store.select('Version', '"file"', '"id" = ?', [id])),
    sizeOf,
  });
  // The key's revision only tells one draft from the next.
  const ofDraft = store.lasting('draftUses', {
    load: (key) => compiled(store.select('Workflow', '"draft" AS "file"', '"id" = ?', key.split(' ', 1))),
    sizeOf,
  });
  const workflows = () =>
    store.select<WorkflowRow>('Workflow', '"id", "name", "revision", "publishedVersionId"', '"archivedAt" IS NULL');

  async function* users(): AsyncGenerator<[Omit<UseView, 'nodes'>, Named[]]> {
    for (const { id, name, revision, publishedVersionId } of await workflows()) {
      const user = { kind: 'workflow', id, name } as const;
      if (publishedVersionId) yield [{ ...user, live: true }, await ofVersion.get(publishedVersionId)];
      yield [{ ...user, live: false }, await ofDraft.get(`${id} ${revision}`)];
    }
    const backends = await store.select<{ storeId: string; config: string }>('KnowledgeBackend', '"storeId", "config"');
    const stores = await store.select<StoreRow>('KnowledgeStore', '"id", "name", "model"', '"name" IS NOT NULL');
    for (const { id, name, model } of stores) {
      const configs = backends.flatMap(({ storeId, config }) => (storeId === id ? config : []));
      const written = JSON.stringify([writtenModel(JSON.parse(model)), ...configs]);
      yield [{ kind: 'store', id, name, live: true }, namedIn(written)];
    }
    const [own] = await store.select<{ defaultModel: string | null }>('Workspace', '"defaultModel"');
    yield [{ kind: 'default-model', id: '', name: 'The default model', live: true }, namedIn(own?.defaultModel ?? '')];
  }

  async function byName(kind: Kind): Promise<Map<string, UseView[]>> {
    const found = new Map<string, UseView[]>();
    for await (const [user, resources] of users()) {
      for (const { name, node } of resources.filter((resource) => resource.kind === kind)) {
        const uses = found.get(name) ?? [];
        found.set(name, uses);
        const last = uses.at(-1);
        const use = last?.id === user.id ? last : { ...user, nodes: [] as string[] };
        if (use !== last) uses.push(use);
        if (node && !use.nodes.includes(node)) use.nodes.push(node);
      }
    }
    return found;
  }

  return {
    byName,

    async addTo<Item extends { name: string }>(kind: Kind, items: Item[]) {
      const found = await byName(kind);
      return items.map((item) => ({ ...item, uses: found.get(item.name) ?? [] }));
    },

    /** The variables that a version names, and those of the workflows that it calls, as they are published now. */
    async variablesOf(versionId: string): Promise<string[]> {
      const published = new Map((await workflows()).map(({ id, publishedVersionId }) => [id, publishedVersionId]));
      const [versions, names] = [new Set([versionId]), new Set<string>()];
      for (const version of versions) {
        for (const { kind, name } of await ofVersion.get(version)) {
          const called = kind === 'workflow' && published.get(name);
          if (called) versions.add(called);
          if (kind === 'variable') names.add(name);
        }
      }
      return [...names].sort();
    },
  };
}
