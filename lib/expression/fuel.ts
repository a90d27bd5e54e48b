import { formatBytes, LIMITS } from '../limits';
import { Fault } from './errors';

/** Prices in units of fuel, beside the one unit that each operator in a callback costs. */
export const COST = {
  character: 0.25,
  /** A character that is looked at singly: parsed, escaped or changed in case. */
  parsedCharacter: 2,
  /** An item that is copied into a list. */
  item: 6,
  /** One step of a path. */
  step: 0.5,
  /** A new list, object or piece of text. */
  allocation: 12,
  /** A field that is listed or added, which is slow in an object with many. */
  field: 60,
  numberAsText: 30,
} as const;

// Evaluation is synchronous and never nests, so one counter serves every expression.
let fuel = 0;

export const fuelLeft = () => fuel;

export function refuel(units: number = LIMITS.expressionWork): void {
  fuel = units;
}

/** Called before the work that it pays for, wherever the price can be known by then. */
export function spend(units: number): void {
  fuel -= units;
  if (fuel < 0) {
    throw new Fault(
      'This takes too much work. Use less data, or avoid going through one list for each item of another.',
      'EXPRESSION_TOO_COSTLY',
    );
  }
}

export function spendOnText(length: number): void {
  spend(length * COST.character);
}

export function checkLength(length: number): void {
  if (length > LIMITS.valueBytes) {
    const limit = formatBytes(LIMITS.valueBytes);
    throw new Fault(`This makes text larger than ${limit}. Keep less of it.`, 'EXPRESSION_TOO_COSTLY');
  }
}

export function checkDepth(depth: number): void {
  if (depth >= LIMITS.valueDepth) {
    throw new Fault(`A value is nested more than ${LIMITS.valueDepth} levels deep.`, 'EXPRESSION_TOO_COSTLY');
  }
}
