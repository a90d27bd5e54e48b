import { expect, it } from 'vitest';
import { createMemory } from './memory';

/** A cache whose loads end when the test says so. */
function controlled() {
  const loads = [];
  const cache = createMemory().lasting<string>('test', {
    load: () => new Promise((resolve, reject) => loads.push({ resolve, reject })),
    sizeOf: (value) => value.length,
  });
  return { cache, loads };
}

it('shares one load between callers, and keeps its result', async () => {
  const { cache, loads } = controlled();
  const answers = Promise.all([cache.get('a'), cache.get('a')]);
  loads[0].resolve('value');
  expect([...(await answers), await cache.get('a')]).toEqual(['value', 'value', 'value']);
  expect(loads).toHaveLength(1);
});

it('does not keep a load that began before a change', async () => {
  const { cache, loads } = controlled();
  const stale = cache.get('a');
  cache.forget('a');
  const fresh = cache.get('a');
  loads[1].resolve('new');
  await fresh;
  loads[0].resolve('old');
  await stale;
  expect(await cache.get('a')).toBe('new');
});

it('does not keep a failure', async () => {
  const { cache, loads } = controlled();
  const failing = cache.get('a');
  loads[0].reject(new Error('down'));
  await expect(failing).rejects.toThrow('down');
  cache.get('a');
  expect(loads).toHaveLength(2);
});

it('drops the oldest values when it is full', async () => {
  const { cache, loads } = controlled();
  for (const key of 'abcde') {
    const loading = cache.get(key);
    loads.at(-1).resolve(key.repeat(10_000_000));
    await loading;
  }
  cache.get('e');
  expect(loads).toHaveLength(5);
  cache.get('a');
  expect(loads).toHaveLength(6);
});
