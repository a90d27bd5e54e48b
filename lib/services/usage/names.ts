import type { Store } from '../store';

type Named = { id: string; name: string };

/** What people call the workflows, API keys and channels, by id. */
export async function namesIn(store: Store): Promise<Map<string, string>> {
  const rows = await Promise.all(['Workflow', 'ApiKey'].map((table) => store.select<Named>(table, '"id", "name"')));
  return new Map([
    ['workspace', 'the workspace'],
    ['offered', 'offered models'],
    ...rows.flat().map(({ id, name }) => [id, name] as const),
  ]);
}

/** The books outlast what they name. */
export const nameOf = (id: string, names: Map<string, string>) => names.get(id) ?? id;
