import type { LucideIcon } from 'lucide-react';
import type { Point } from '@/lib/graph/editing/geometry';
import type { StudioState } from '../state/store';
import type { Keys } from './keys';

export interface Command {
  label: string;
  icon: LucideIcon;
  keys?: Keys[];
  /** Its keys work while the cursor is in a field. */
  whileTyping?: boolean;
  /** Its keys are left to the browser, which answers with a clipboard event. */
  native?: boolean;
  danger?: boolean;
  applies?: (state: StudioState) => unknown;
  run: () => void;
  /** Takes the place of `run` when it is chosen at a point of the canvas. */
  runAt?: (point: Point) => void;
}

export const isAvailable = ({ applies }: Command, state: StudioState) => !applies || Boolean(applies(state));

/** The same commands, which now apply only while `condition` holds too. */
export function only<Name extends string>(
  condition: (state: StudioState) => unknown,
  commands: Record<Name, Command>,
): Record<Name, Command> {
  const entries = Object.entries<Command>(commands).map(([name, command]) => [
    name,
    { ...command, applies: (state: StudioState) => condition(state) && isAvailable(command, state) },
  ]);
  return Object.fromEntries(entries);
}
