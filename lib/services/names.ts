import { z } from 'zod';
import { IDENTIFIER } from '@/lib/graph/workflow';

/** What people call an account, a workspace or a key. */
export const displayName = z.string().trim().min(1).max(200);

/** The NAME by which a workflow reads a variable or a credential. */
export const resourceName = z
  .string()
  .regex(IDENTIFIER, 'Use up to 64 letters, digits and _, and do not begin with a digit');
