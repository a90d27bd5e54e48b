/** Long work that can be put down at each `yield`, so that it need not hold the thread. */
export type Stepwise<Result> = Generator<void, Result>;

/** Few enough to be done in a millisecond or two, even where each takes a pattern or a collator. */
const ITEMS_A_STEP = 500;

const isPause = (done: number) => done > 0 && done % ITEMS_A_STEP === 0;

export function allAtOnce<Result>(steps: Stepwise<Result>): Result {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

export function* eachStepwise<Item>(items: Iterable<Item>, visit: (item: Item) => unknown): Stepwise<void> {
  let done = 0;
  for (const item of items) {
    if (isPause(done++)) yield;
    visit(item);
  }
}

export function* mapStepwise<Item, Result>(items: Iterable<Item>, change: (item: Item) => Result): Stepwise<Result[]> {
  const results: Result[] = [];
  yield* eachStepwise(items, (item) => results.push(change(item)));
  return results;
}

export function* filterStepwise<Item>(items: Item[], keeps: (item: Item, at: number) => boolean): Stepwise<Item[]> {
  const kept: Item[] = [];
  let at = 0;
  yield* eachStepwise(items, (item) => keeps(item, at++) && kept.push(item));
  return kept;
}

/** A merge sort, and so a stable one. */
export function* sortStepwise<Item>(items: Item[], compare: (a: Item, b: Item) => number): Stepwise<Item[]> {
  if (items.length <= ITEMS_A_STEP) return items.toSorted(compare);
  const half = items.length >> 1;
  const left = yield* sortStepwise(items.slice(0, half), compare);
  yield;
  const right = yield* sortStepwise(items.slice(half), compare);
  if (!(compare(right[0] as Item, left.at(-1) as Item) < 0)) return left.concat(right);
  const merged: Item[] = [];
  let [l, r] = [0, 0];
  while (l < left.length && r < right.length) {
    const isRightFirst = compare(right[r] as Item, left[l] as Item) < 0;
    merged.push((isRightFirst ? right[r++] : left[l++]) as Item);
    if (isPause(l + r)) yield;
  }
  return merged.concat(left.slice(l), right.slice(r));
}
