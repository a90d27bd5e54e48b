import { MillraceError } from '@/lib/errors';
import type { Graph } from '@/lib/graph/graph';
import { mainValue } from '@/lib/graph/node';
import { asStored, checkLimits } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { Fault } from './fault';
import type { Call, Ending, FrameOwner } from './frame';

export interface Callee {
  workflowId: string;
  graph: Graph;
  /** The trigger that fired, if not the first. */
  entry?: string | undefined;
}

/** What a step remembers before it enters a keyed call, so that the journal says what ran there. */
export type CalleeMark = { versionId: string } | { node: string };

export const calleeKey = (key: string) => `${key}:callee`;

/** What a workflow, or an inner node, gives back to the step that ran it. */
export interface Result {
  output: unknown;
  /** The part of the output that answers the caller. */
  main: unknown;
  /** The field of the output that holds `main`, if one does. */
  field?: string | undefined;
  /** It is a node's direct output, meant for the user as it is. */
  direct: boolean;
}

export interface Outcome {
  resolve(result: Result): void;
  reject(fault: Fault): void;
}

export function nestedCall(
  { workflowId, graph, entry = graph.entries[0]?.node.id }: Callee,
  input: unknown,
  prefix: string,
  { depth, limits, environment }: Pick<Call, 'depth' | 'limits' | 'environment'>,
): Call {
  if (depth >= LIMITS.subWorkflowDepth) {
    const message = `Workflows call each other at most ${LIMITS.subWorkflowDepth} deep. Does one call itself without end?`;
    throw new MillraceError('RECURSION_TOO_DEEP', message);
  }
  const { budgetUsd, budgetTokens } = graph.file;
  const own = budgetUsd === undefined && budgetTokens === undefined ? [] : [{ scope: prefix, budgetUsd, budgetTokens }];
  return { workflowId, graph, entry, input, environment, depth: depth + 1, limits: [...limits, ...own] };
}

function resultOf({ output, node, messages, direct = false }: Ending): Result {
  if (node && !messages) {
    const main = mainValue(node.definition, output);
    return { output, main, field: main === output ? undefined : node.definition.main, direct };
  }
  // No step has checked a value that is put together here.
  if (messages) checkLimits(messages);
  const main = asStored(messages ? messages.join('\n\n') : output);
  return { output: messages ? { text: main } : main, main, field: messages && 'text', direct };
}

export function ownerFor({ resolve, reject }: Outcome): FrameOwner {
  return {
    ended({ call }, ending) {
      try {
        resolve(resultOf(ending));
      } catch (error) {
        if (!(error instanceof MillraceError)) throw error;
        reject(
          new Fault({ code: error.code, message: `The result of "${call.graph.file.name}": ${error.message}` }, error),
        );
      }
    },
    failed: (_, fault) => reject(fault),
  };
}
