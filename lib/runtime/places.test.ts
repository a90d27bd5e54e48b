import { expect, test } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { Places } from './places';

const MIB = 2 ** 20;

function door(size, mebibytes) {
  const places = new Places(size, mebibytes * MIB);
  const [entered, guests] = [[], {}];
  function arrive(workspaceId, runId, bytes = LIMITS.uncountedBytes) {
    guests[runId] = { workspaceId, runId, bytes };
    places.whenFree(guests[runId], () => entered.push(runId));
  }
  return { places, entered, guests, arrive, leave: (runId) => places.leave(guests[runId]) };
}

test('runs past the bound enter in order as places come free, and other workspaces are not held up', () => {
  const { places, entered, arrive, leave } = door(1, 10);
  for (const run of 'abcb') arrive('busy', run);
  arrive('quiet', 'x');
  expect(entered).toEqual(['a', 'x']);
  for (const run of 'abc') leave(run);
  expect([entered, places.fullWorkspaces]).toEqual([['a', 'x', 'b', 'c'], ['quiet']]);
});

test('large runs wait for memory in order, and small ones pass them', () => {
  const { places, entered, arrive, leave } = door(100, 10);
  for (const run of 'abc') arrive('busy', run, 6 * MIB);
  arrive('busy', 'd', LIMITS.uncountedBytes + 1);
  arrive('busy', 'small');
  expect([entered, places.waitingForMemory, places.fullWorkspaces]).toEqual([['a', 'b', 'small'], 2, []]);
  leave('a');
  expect(entered.slice(3)).toEqual(['c', 'd']);
});

test('one huge run gets in, and holds up no other', () => {
  const { entered, arrive } = door(100, 10);
  arrive('busy', 'before', 5 * MIB);
  arrive('busy', 'huge', 200 * MIB);
  arrive('busy', 'after', 5 * MIB);
  expect(entered).toEqual(['before', 'huge', 'after']);
});

test('once all workspaces have twice the bound, each gets in one large run at a time', () => {
  const { entered, arrive, leave } = door(100, 10);
  for (const workspace of 'abc') for (const n of [1, 2]) arrive(workspace, workspace + n, 6 * MIB);
  expect(entered).toEqual(['a1', 'a2', 'b1', 'b2', 'c1']);
  leave('c1');
  expect(entered.at(-1)).toBe('c2');
});

test('a line moves on when other workspaces have given memory back', () => {
  const { places, entered, arrive, leave } = door(100, 10);
  for (const run of ['a1', 'a2', 'b1', 'b2', 'c1', 'c2']) arrive(run[0], run, 6 * MIB);
  for (const run of ['a1', 'a2']) leave(run);
  expect(entered).not.toContain('c2');
  places.review();
  expect(entered).toContain('c2');
});

test('a workspace keeps a sixteenth of its share beside any neighbours', () => {
  const { entered, arrive } = door(100, 16);
  arrive('greedy', 'huge', 200 * MIB);
  for (const run of 'abcd') arrive('quiet', run, MIB / 2);
  expect(entered).toEqual(['huge', 'a', 'b', 'c']);
});

test('runs that have grown inside do not keep the line from moving', () => {
  const { places, entered, guests, arrive, leave } = door(100, 10);
  for (const run of 'abc') arrive('busy', run);
  for (const run of 'abc') places.memory.add(Object.assign(guests[run], { bytes: 8 * MIB }));
  for (const run of 'xy') arrive('busy', run, MIB);
  expect(entered.slice(3)).toEqual(['x']);
  leave('x');
  expect(entered.slice(3)).toEqual(['x', 'y']);
});

test('the latest comers make way once growth has doubled the bound', () => {
  const { places, guests, arrive } = door(100, 10);
  function growTo(mebibytes) {
    for (const guest of Object.values(guests)) places.memory.add(Object.assign(guest, { bytes: mebibytes * MIB }));
    return places.memory.overflow.map(({ runId }) => runId);
  }
  for (const run of 'abcde') arrive('busy', run);
  expect([growTo(5), growTo(8)]).toEqual([[], ['d', 'e']]);
});
