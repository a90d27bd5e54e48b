import type { Store } from '../store';

type Named = { id: string; name: string };

/** What people call the workflows, API keys and channels, by id. */
export async function namesIn(store: Store): Promise<Map<string, string>> {
  const [workflows, keys, channels] = await Promise.all([
    store.select<Named>('Workflow', '"id", "name"'),
    store.select<Named>('ApiKey', '"id", "name"'),
    store.select<Record<'id' | 'workflowId' | 'nodeId', string>>('Channel', '"id", "workflowId", "nodeId"'),
  ]);
  const names = new Map([...workflows, ...keys].map(({ id, name }) => [id, name]));
  for (const { id, workflowId, nodeId } of channels) names.set(id, `${nameOf(workflowId, names)} / ${nodeId}`);
  return names.set('workspace', 'Whole workspace').set('offered', 'Offered models');
}

/** The books outlast what they name. */
export const nameOf = (id: string, names: Map<string, string>) => names.get(id) ?? id;
