import { z } from 'zod';
import { LIMITS } from '@/lib/limits';

export const SLOTS = ['model', 'memory'] as const;
export type Slot = (typeof SLOTS)[number];

export const DEFAULT_PORT = 'out';
export const ERROR_PORT = 'error';

export const NOTE_COLOURS = ['yellow', 'green', 'blue', 'red', 'grey'] as const;

export const IDENTIFIER = /^[A-Za-z_][A-Za-z0-9_]{0,63}$/;
const identifier = z.string().regex(IDENTIFIER, 'Use up to 64 letters, digits and _, and do not begin with a digit');

const errorPolicy = z.strictObject({
  retries: z.int().min(0).max(3).optional(),
  then: z.enum(['fail', 'stand-in', 'route']).optional(),
  standIn: z.unknown().optional(),
});

const workflowNode = z.strictObject({
  id: identifier,
  type: z.string().max(100),
  config: z.record(z.string(), z.unknown()).default({}),
  label: z.string().max(200).optional(),
  position: z.object({ x: z.number(), y: z.number() }).optional(),
  parent: identifier.optional(),
  saveAs: identifier.optional(),
  onError: errorPolicy.optional(),
  pin: z
    .strictObject({ output: z.unknown(), port: z.string().max(200).optional() })
    .optional()
    .describe('A test run takes this as the outcome, and does not run the node. Other runs ignore it.'),
  readsRawText: z
    .boolean()
    .optional()
    .describe('Says that it is meant to read text which a Guardrail before it hides.'),
});

const workflowEdge = z.strictObject({
  from: identifier,
  to: identifier,
  port: z.string().max(200).optional(),
  slot: z.enum(SLOTS).optional(),
  retry: z
    .strictObject({ maxPasses: z.int().min(2).max(LIMITS.retryPasses) })
    .optional()
    .describe('Marks an edge that leads back. The nodes it spans run at most `maxPasses` times in all.'),
});

const note = z.strictObject({
  id: identifier,
  text: z.string().max(LIMITS.noteCharacters).default(''),
  position: z.object({ x: z.number(), y: z.number() }),
  size: z.object({ width: z.number().positive(), height: z.number().positive() }),
  colour: z.enum(NOTE_COLOURS).optional(),
});

const graph = {
  nodes: z.array(workflowNode).max(LIMITS.nodes),
  edges: z.array(workflowEdge).max(LIMITS.edges).default([]),
};

/** The shape of a workflow file. Whether its parts fit together is for the checks to say. */
export const workflowFile = z.strictObject({
  format: z.literal(1),
  name: z.string().trim().min(1).max(200),
  description: z.string().max(4000).default(''),
  activeAsTool: z.boolean().optional().describe('False keeps it from agents that take all active workflows.'),
  budgetUsd: z.number().positive().optional(),
  budgetTokens: z.int().positive().optional(),
  ...graph,
  notes: z.array(note).max(LIMITS.notes).optional().describe('Text on the canvas, for its readers. Runs ignore it.'),
  agent: z
    .strictObject({ loop: z.strictObject(graph).optional() })
    .optional()
    .describe('Marks an agent. `loop` keeps its default loop while a flow replaces it, and never runs.'),
});

export type WorkflowFile = z.infer<typeof workflowFile>;
export type WorkflowNode = WorkflowFile['nodes'][number];
export type WorkflowEdge = WorkflowFile['edges'][number];
export type Note = z.infer<typeof note>;
export type ErrorPolicy = z.infer<typeof errorPolicy>;
