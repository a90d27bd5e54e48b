import { z } from 'zod';

/** The output of a trigger that a channel fires: these fields, and those that the server sets on every delivery. */
export const delivered = <Shape extends Record<string, z.ZodType>>(shape: Shape) =>
  z.object({ ...shape, sessionId: z.string(), user_context: z.unknown() });

/** For a setting that is read before there is a run, and so cannot be a template. */
export const FIXED = { literal: true } as const;
