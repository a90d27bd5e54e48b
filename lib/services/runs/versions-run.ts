import { calleeKey } from '@/lib/engine/call';
import type { History } from '@/lib/engine/history';
import { fieldOf } from '@/lib/json';

/** The ids of a run's own version, and of those that it has called so far. */
export function versionsRun(versionId: string, { records }: History): Set<string> {
  const versionIds = new Set([versionId]);
  for (const { memory } of records.values()) {
    for (const [key, mark] of memory ?? []) {
      const id = key.endsWith(calleeKey('')) && fieldOf(mark, 'versionId');
      if (typeof id === 'string') versionIds.add(id);
    }
  }
  return versionIds;
}
