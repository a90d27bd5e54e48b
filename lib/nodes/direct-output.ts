import { field } from '@/lib/graph/fields';

/** The planner acts on it, so no runner reads it. */
export const directOutput = field
  .toggle('Direct output', { literal: true, advanced: true, help: "Ends the run with this step's main value." })
  .default(false);
