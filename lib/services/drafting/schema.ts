import { z } from 'zod';
import type { Failure } from '@/lib/errors';
import type { WorkflowFile } from '@/lib/graph/workflow';

export const draftRequest = z.strictObject({
  prompt: z.string().trim().min(1, 'Say what the workflow should do').max(4000),
  forAgent: z.boolean().default(false).describe('The flow takes a chat `message`, and answers it.'),
});

export type DraftRequest = z.infer<typeof draftRequest>;

export interface DraftUsage {
  totalTokens: number;
  costUsd: number | null;
}

/** What was found wrong with a draft, in the words that the model is given. */
type Faults = { faults: string[] };

export type DraftOutcome =
  | { type: 'drafted'; file: WorkflowFile; usage: DraftUsage }
  | ({ type: 'failed'; error: Failure; usage: DraftUsage } & Faults);

/** One line of the answer. `usage` is the total of the calls that have ended. */
export type DraftEvent =
  | ({ type: 'asking'; call: number; mostCalls: number; usage: DraftUsage } & Faults)
  | { type: 'writing'; nodes: number }
  | DraftOutcome;
