export type Evaluate<C> = (context: C) => unknown;

/** The language knows no workflow names. Its caller says at compile time how each is read. */
export interface Bindings<C> {
  /**
   * Called for each use of a free name, with the longest static path written after it: `a.b[0]['c'].d` gives
   * `['a', 'b', '0', 'c', 'd']`. A method being called is no part of the path, and arrow parameters never get here.
   * `length` (at least 1) says how many segments `read` covers; the language walks the rest null-safely.
   */
  path(path: readonly [string, ...string[]]): { read: Evaluate<C>; length: number };
  /** `${variable.NAME}` */
  variable(name: string): Evaluate<C>;
  /** `${credential.NAME}` */
  credential(name: string): Evaluate<C>;
  /** Hears of each operator, value and name as it is compiled, and may throw to stop. */
  count?(): void;
}

const NAME = '[A-Za-z0-9_]+';

/** The whole name of a variable or a credential. */
export const RESOURCE_NAME = new RegExp(`^${NAME}$`);

/** The pattern of a reference, which captures its kind and its name. */
export const RESOURCE_REFERENCE = String.raw`\$\{(variable|credential)\.(${NAME})\}`;
