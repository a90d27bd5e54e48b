import { setTimeout as sleep } from 'node:timers/promises';

/** Goes through batches, and rests after each for as long as it took, so that runs keep half of the database's time. */
export async function* paced<Batch>(batches: AsyncIterable<Batch>, signal?: AbortSignal): AsyncGenerator<Batch> {
  let began = performance.now();
  for await (const batch of batches) {
    yield batch;
    await sleep(performance.now() - began, undefined, { signal });
    began = performance.now();
  }
}
