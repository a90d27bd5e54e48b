import { parentPort } from 'node:worker_threads';
import type { Operations } from './protocol';
import { StoreIndex } from './store-index';

const indexes = new Map<string, StoreIndex>();

function open(name: string): StoreIndex {
  const index = indexes.get(name) ?? new StoreIndex();
  indexes.set(name, index);
  return index;
}

const operations: Operations = {
  apply: (name, changes, settled) => open(name).apply(changes, settled),
  find: (name, lookup) => open(name).find(lookup),
  drop: (name) => void indexes.delete(name),
};

// Each message gets one reply, in order. A throw ends the thread, since an index may then be half changed.
parentPort?.on('message', ([operation, ...given]: [keyof Operations, ...unknown[]]) => {
  parentPort?.postMessage(Reflect.apply(operations[operation], undefined, given));
});
