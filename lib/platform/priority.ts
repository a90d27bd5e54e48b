import { constants, getPriority } from 'node:os';

/**
 * A priority this many steps below the server's, for work that must not keep its main thread from a core. On Linux
 * each step takes a fifth off a thread's share of a core that is contested.
 */
export const priorityBelow = (steps: number) => Math.min(getPriority() + steps, constants.priority.PRIORITY_LOW);
