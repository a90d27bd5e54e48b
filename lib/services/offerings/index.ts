import { MillraceError } from '@/lib/errors';
import type { Store } from '../store';
import type { CompiledVersion } from '../versions';

/** Oldest first, so that a name which two share goes to the same one each time. */
export async function publishedIds(store: Store): Promise<string[]> {
  const where = '"publishedVersionId" IS NOT NULL AND "archivedAt" IS NULL';
  return (await store.select<{ id: string }>('Workflow', '"id"', where)).map(({ id }) => id).sort();
}

const isGone = (error: unknown) =>
  error instanceof MillraceError && (error.code === 'NOT_FOUND' || error.code === 'NOT_PUBLISHED');

/** A workspace's published workflows, as outside programs find them. */
export function createOfferings(store: Store, versions: { published(id: string): Promise<CompiledVersion> }) {
  const live = (id: string) =>
    versions.published(id).catch((error) => (isGone(error) ? undefined : Promise.reject(error)));

  async function all(): Promise<CompiledVersion[]> {
    return (await Promise.all((await publishedIds(store)).map(live))).filter((version) => version !== undefined);
  }

  const idsByName = store.recent('offered', {
    async load(name) {
      const [only, another] = (await all()).filter(({ graph }) => graph.file.name === name);
      if (only && !another) return only.workflowId;
      throw only
        ? new MillraceError('INVALID_REQUEST', `Several published workflows are named "${name}". Give the id of one.`, {
            details: { field: 'model' },
          })
        : unknown(name);
    },
  });

  const unknown = (name: string) =>
    new MillraceError('MODEL_NOT_FOUND', `No published workflow has the id or name "${name}". /v1/models lists them.`, {
      details: { field: 'model' },
    });

  return {
    all,

    /** A name is the one that the live version has. */
    async find(idOrName: string): Promise<CompiledVersion> {
      const version =
        (idOrName.startsWith('wf_') && (await live(idOrName))) || (await live(await idsByName.get(idOrName)));
      if (!version) throw unknown(idOrName);
      return version;
    },
  };
}
