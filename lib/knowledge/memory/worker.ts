import { serve } from '@/lib/platform/thread';
import type { Operations } from './protocol';
import { StoreIndex } from './store-index';

const indexes = new Map<string, StoreIndex>();

function open(name: string): StoreIndex {
  const index = indexes.get(name) ?? new StoreIndex();
  indexes.set(name, index);
  return index;
}

serve<Operations>({
  apply: (name, changes, settled) => open(name).apply(changes, settled),
  find: (name, lookup) => open(name).find(lookup),
  drop: (name) => void indexes.delete(name),
});
