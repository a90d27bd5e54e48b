// An expression is closures that call each other, and cannot be put down half way. So a long call of a list function is
// thrown out of it and finished in steps. The expression is then evaluated again, and finds that call's result waiting.
import type { Stepwise } from '../stepwise';
import { fuelLeft, refuel } from './fuel';

/** About a millisecond. */
const FUEL_A_STEP = 150_000;
/** What lies outside the calls is done again after each pause. */
const MOST_PAUSES = 8;

/** How a call ended, and how the evaluation stood then. */
interface Ending {
  result(): unknown;
  fuel: number;
  calls: number;
}

/** Evaluation is repeatable, so a call is known by how many began before it. */
let evaluation: { calls: number; endings: Map<number, Ending> | undefined } | undefined;

class Pause {
  readonly fuel = fuelLeft();

  constructor(
    readonly call: number,
    readonly calls: number,
    readonly steps: Stepwise<unknown>,
  ) {}
}

/** Goes on until the call ends or has had its fuel for one step. Calls inside its callback cannot pause. */
function advance(steps: Stepwise<unknown>): IteratorResult<void, unknown> {
  const [outer, until] = [evaluation, fuelLeft() - FUEL_A_STEP];
  evaluation = undefined;
  try {
    let step = steps.next();
    while (!step.done && fuelLeft() > until) step = steps.next();
    return step;
  } finally {
    evaluation = outer;
  }
}

function* finish({ steps, fuel, calls }: Pause): Stepwise<Ending> {
  for (let left = fuel; ; left = fuelLeft()) {
    yield;
    refuel(left);
    try {
      const { done, value } = advance(steps);
      if (done) return { result: () => value, fuel: fuelLeft(), calls };
    } catch (error) {
      const result = () => {
        throw error;
      };
      return { result, fuel: 0, calls };
    }
  }
}

/** Makes a call that `begin` gives as steps. Outside `evaluateStepwise` it takes them all at once. */
export function pausable(begin: () => Stepwise<unknown>): unknown {
  const current = evaluation;
  const call = current ? current.calls++ : -1;
  const ending = current?.endings?.get(call);
  if (current && ending) {
    current.calls = ending.calls;
    refuel(ending.fuel);
    return ending.result();
  }
  const steps = begin();
  for (;;) {
    const { done, value } = advance(steps);
    if (done) return value;
    if (current && (current.endings?.size ?? 0) < MOST_PAUSES) throw new Pause(call, current.calls, steps);
  }
}

function attempt<Result>(evaluate: () => Result, endings?: Map<number, Ending>): Result | Pause {
  evaluation = { calls: 0, endings };
  try {
    return evaluate();
  } catch (error) {
    if (error instanceof Pause) return error;
    throw error;
  } finally {
    evaluation = undefined;
  }
}

function* resume<Result>(evaluate: () => Result, first: Pause): Stepwise<Result> {
  const endings = new Map<number, Ending>();
  let outcome: Result | Pause = first;
  while (outcome instanceof Pause) {
    endings.set(outcome.call, yield* finish(outcome));
    outcome = attempt(evaluate, endings);
  }
  return outcome;
}

/** Gives the result, or the steps to it if it takes long. `evaluate` fills in expressions, and may be called again. */
export function evaluateStepwise<Result>(evaluate: () => Result): Result | Stepwise<Result> {
  const outcome = attempt(evaluate);
  return outcome instanceof Pause ? resume(evaluate, outcome) : outcome;
}
