import { setImmediate as nextRound } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Turns } from './turns';

const useUp = (deadline) => {
  while (performance.now() < deadline + 0.01);
};

/** Each of its steps outlasts a turn. */
function* longJob(name, order) {
  for (const step of [1, 2]) {
    yield;
    useUp(performance.now() + 5);
    order.push(`${name} ${step}`);
  }
  return name;
}

test("a workspace that has used its turn waits for the next round, and another's work goes first", async () => {
  const turns = new Turns();
  const order = [];
  for (const name of ['batch 1', 'batch 2', 'batch 3']) {
    turns.take('busy', (deadline) => {
      useUp(deadline);
      order.push(name);
    });
  }
  turns.take('quiet', () => order.push('chat'));
  await expect.poll(() => order).toEqual(['batch 1', 'chat', 'batch 2', 'batch 3']);
});

test("a workspace's long jobs go one after another, beside an express one, and others get in between", async () => {
  const turns = new Turns();
  const order = [];
  const jobs = ['a', 'b', 'commit'].map((name) =>
    turns.finish({ workspaceId: 'busy', express: name === 'commit' }, longJob(name, order)),
  );
  turns.take('quiet', () => order.push('chat'));
  expect(await Promise.all(jobs)).toEqual(['a', 'b', 'commit']);
  expect(order).toEqual(['a 1', 'chat', 'commit 1', 'a 2', 'commit 2', 'b 1', 'b 2']);
});

test('turns that are claimed come one to a round', async () => {
  const [turns, order] = [new Turns(), []];
  for (const name of ['a', 'b', 'c']) turns.claim('busy').then(() => order.push(name));
  await nextRound();
  expect(order).toEqual(['a', 'b']);
});

test('a job that is called off does no more', async () => {
  const [controller, order] = [new AbortController(), []];
  const job = new Turns().finish({ workspaceId: 'busy', signal: controller.signal }, longJob('a', order));
  controller.abort('cancelled');
  await expect(job).rejects.toBe('cancelled');
  expect(order).toEqual(['a 1']);
});

test('in company, a burst of runs starts sixteen a round and in order, and alone it starts at once', async () => {
  const turns = new Turns();
  const burst = () => Array.from({ length: 100 }, () => turns.admit('busy'));
  expect(burst().filter(Boolean)).toEqual([]);
  await nextRound();

  expect(turns.admit('quiet')).toBeUndefined();
  const started = [];
  const waiting = burst().filter(Boolean);
  for (const [n, start] of waiting.entries()) start.then(() => started.push(n));
  expect([waiting.length, turns.admit('quiet')]).toEqual([60, undefined]);
  await waiting[0];
  await nextRound();
  expect(started.length).toBe(16);
  await waiting.at(-1);
  expect(started).toEqual([...waiting.keys()]);
});

test('in company, timers and sockets get a rest of the thread between full turns, and alone no round is lost', async () => {
  async function roundsBetweenTurns(turns) {
    let [rounds, isDone] = [0, false];
    turns.take('busy', useUp);
    turns.take('busy', () => {
      isDone = true;
    });
    for (; !isDone; rounds++) await nextRound();
    return rounds;
  }
  expect(await roundsBetweenTurns(new Turns())).toBe(1);
  const crowded = new Turns();
  crowded.expectCompany(60_000);
  expect(await roundsBetweenTurns(crowded)).toBeGreaterThan(1);
});
