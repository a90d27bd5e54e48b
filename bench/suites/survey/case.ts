import assert from 'node:assert/strict';
import type { WorkflowFile } from '@/lib/graph/workflow';
import type { Program, Stage } from './stage';

/** One thing to time. `n` differs from each repetition to the next. */
export interface Trial {
  /** Not timed. */
  before?(n: number): unknown;
  /** Resolves to the check of its answer, which is not timed. */
  act(n: number): Promise<() => unknown>;
  /** How often it must wait for the disk. Without it, once, and once more before each call that the fakes get. */
  syncs?: number;
  /** The same work with nothing around it, where that is more than moving its bytes. */
  bare?(): unknown;
  /** Whether it starts a process, as a command does. */
  spawns?: boolean;
}

export interface Case {
  /** A node's case is named by its type, which a space and a variant may follow. */
  name: string;
  usual: number;
  unit: string;
  needs?: Program;
  prepare(size: number, stage: Stage): Trial | Promise<Trial>;
}

export const timing =
  (needs?: Program) =>
  (name: string, usual: number, unit: string, prepare: Case['prepare']): Case => ({
    name,
    usual,
    unit,
    prepare,
    needs,
  });
export const of = timing();

// biome-ignore lint/suspicious/noExplicitAny: each case reads the answer of its own route.
export type Answer = any;

export interface Running extends Omit<Trial, 'act'> {
  file: WorkflowFile;
  input: unknown | ((n: number) => unknown);
  /** The part of the output to check, and what it must be. */
  gives: [pick: (output: Answer) => unknown, expected: unknown];
}

export function succeeded(run: Answer): Answer {
  assert.equal(run.status, 'succeeded', JSON.stringify(run.error));
  return run.output;
}

/** Publishes the workflow, and times a run of it through the REST API. */
async function running(stage: Stage, { file, input, gives: [pick, expected], ...rest }: Running): Promise<Trial> {
  const id = await stage.api.publish(file);
  return {
    ...rest,
    async act(n) {
      const run = await stage.run(id, typeof input === 'function' ? input(n) : input);
      return () => assert.deepEqual(pick(succeeded(run)), expected);
    },
  };
}

/** A case that is one run. */
export const runOf = (
  name: string,
  usual: number,
  unit: string,
  describe: (size: number, stage: Stage) => Running | Promise<Running>,
  needs?: Program,
) => timing(needs)(name, usual, unit, async (size, stage) => running(stage, await describe(size, stage)));
