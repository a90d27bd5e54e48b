import { type Stepwise, sortStepwise } from '../stepwise';
import { COST, fuelLeft, spend } from './fuel';
import { CALLBACK_METHODS, type Callback, type CallbackMethod } from './list-methods';
import { toNumber } from './values';

/** A shorter list is not worth a generator. */
const LONG = 64;
/** A `yield` for each item would cost more than most callbacks do. */
const FUEL_A_YIELD = 10_000;

/** Methods that call back once for each item, whatever it gives. */
const THOROUGH = new Set<CallbackMethod>([CALLBACK_METHODS.filter, CALLBACK_METHODS.flatMap, CALLBACK_METHODS.map]);

/** Methods that stop at the first item for which the callback gives `stopsAt`. */
const SEARCHES = new Map<CallbackMethod, { stopsAt: boolean; backwards?: true }>([
  [CALLBACK_METHODS.every, { stopsAt: false }],
  [CALLBACK_METHODS.some, { stopsAt: true }],
  [CALLBACK_METHODS.find, { stopsAt: true }],
  [CALLBACK_METHODS.findIndex, { stopsAt: true }],
  [CALLBACK_METHODS.findLast, { stopsAt: true, backwards: true }],
  [CALLBACK_METHODS.findLastIndex, { stopsAt: true, backwards: true }],
]);

/** It stops when `visit` gives true. */
function* eachFrom(start: number, list: unknown[], visit: (item: unknown, index: number) => unknown): Stepwise<void> {
  for (let index = start; index < list.length; ) {
    const until = fuelLeft() - FUEL_A_YIELD;
    for (; index < list.length && fuelLeft() > until; index++) if (visit(list[index], index) === true) return;
    yield;
  }
}

/** Does what `method` does, with pauses between the calls back where it can. */
export function* callStepwise(
  method: CallbackMethod,
  list: unknown[],
  callback: Callback,
  rest: unknown[],
): Stepwise<unknown> {
  if (list.length < LONG) return method(list, callback, rest);
  if (THOROUGH.has(method)) {
    const given: unknown[] = [];
    yield* eachFrom(0, list, (item, index) => given.push(callback(item, index, list)));
    return method(list, (_, index) => given[index as number], rest);
  }
  const search = SEARCHES.get(method);
  if (search) {
    let found = -1;
    yield* eachFrom(0, list, (_, count) => {
      const index = search.backwards ? list.length - 1 - count : count;
      if (Boolean(callback(list[index], index, list)) === search.stopsAt) found = index;
      return found >= 0;
    });
    return method(list, (_, index) => (index === found) === search.stopsAt, rest);
  }
  if (method === CALLBACK_METHODS.reduce) {
    let total = (rest.length > 0 ? rest : list)[0];
    yield* eachFrom(rest.length > 0 ? 0 : 1, list, (item, index) => {
      total = callback(total, item, index, list);
    });
    return total;
  }
  // JavaScript puts `undefined` last without asking.
  if (method !== CALLBACK_METHODS.sort || list.includes(undefined)) return method(list, callback, rest);
  spend(list.length * COST.item);
  return yield* sortStepwise(list, (a, b) => toNumber(callback(a, b)));
}
