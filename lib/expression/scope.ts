import type { AnyNode } from 'acorn';
import type { MillraceError } from '../errors';
import type { Bindings, Evaluate } from './bindings';
import { invalid } from './errors';
import type { Parsed } from './parse';

/** Holds an argument of a callback. Arrows are not values and so cannot recurse: one cell for each is enough. */
export interface Cell {
  value: unknown;
}

/** What an arrow's parameter names: an argument or, when destructured, a path into one. */
export interface Local {
  cell: Cell;
  keys: string[];
}

/** What is known at one place in an expression while it is compiled. */
export interface Scope<C> {
  parsed: Parsed;
  bindings: Bindings<C>;
  locals: ReadonlyMap<string, Local>;
  depth: number;
  /** The fixed price of one call of the innermost callback, summed while its body is compiled. */
  price: { units: number };
  compile(node: AnyNode, scope: Scope<C>): Evaluate<C>;
}

export function refuse<C>({ parsed }: Scope<C>, node: AnyNode, problem: string): MillraceError {
  return invalid(parsed.text, parsed.offset + node.start, problem);
}
