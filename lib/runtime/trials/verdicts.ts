import { isDeepStrictEqual } from 'node:util';
import { nodeIdOf, RUN } from '@/lib/engine/address';
import { calleeKey } from '@/lib/engine/call';
import type { History, StepRecord } from '@/lib/engine/history';
import { MillraceError } from '@/lib/errors';
import { asText, fieldOf, isObject } from '@/lib/json';
import { brokenAssertions } from '@/lib/nodes/ai/ai-eval/assertions';
import type { RunView } from '@/lib/services/runs/schema';
import type { Expectations } from '@/lib/services/test-sets/schema';
import { writesIn } from '../rehearsal/capture';
import type { Recording } from '../rehearsal/recording';

const mainOf = ({ run: { output }, main }: History) => (main === undefined ? output : fieldOf(output, main));

/** What the assertions read: the main value of the result as text, or the error's message. */
export const answerIn = (history: History) => history.run.error?.message ?? asText(mainOf(history) ?? '');

export const durationOf = ({ createdAt, endedAt }: RunView) => Date.parse(endedAt ?? createdAt) - Date.parse(createdAt);

/** The tools that an agent called. A workflow or a server's tool has no node of its name. */
const toolsCalled = ({ memory }: StepRecord) =>
  [...(memory ?? [])].flatMap(([key, use]) => {
    const isCall = key.startsWith('tool:') && memory?.has(calleeKey(key.slice('tool:'.length)));
    return isCall ? asText(fieldOf(use, 'name')) : [];
  });

/** Each step that ran, by its address and by its node's id, with and without its port. */
function pathOf({ records }: History): Set<string> {
  const ran = [...records].filter(([address]) => address !== RUN);
  return new Set(
    ran.flatMap(([address, record]) => [
      ...[address, nodeIdOf(address)].flatMap((name) => [name, `${name}.${record.port}`]),
      ...toolsCalled(record),
    ]),
  );
}

function* brokenByText(text: string, expect: Expectations): Generator<string> {
  try {
    yield* brokenAssertions({ ...expect, text });
  } catch (error) {
    if (!(error instanceof MillraceError)) throw error;
    yield error.message;
  }
}

/** An error policy or an agent may go on from this failure, where a real run would have waited for a person. */
function* unanswered({ records, run }: History): Generator<string> {
  if (run.error?.code === 'UNSCRIPTED_APPROVAL') return;
  const [address] = [...records].findLast(([, { error }]) => error?.code === 'UNSCRIPTED_APPROVAL') ?? [];
  if (address) yield `"${address}" asks a person, and no decision is scripted.`;
}

/** Why a run fails its case, short of the rubric. */
export function* brokenExpectations(run: RunView, history: History, expect: Expectations): Generator<string> {
  const { visits = [], avoids = [], maxCostUsd, maxSeconds, failsWith } = expect;
  if (run.status === 'cancelled') return yield 'The run was cancelled.';
  if (run.error && run.error.code !== failsWith) return yield `The run failed with ${run.error.code}.`;
  if (!run.error && failsWith !== undefined) yield `The run must fail with ${failsWith}, and succeeded.`;
  yield* unanswered(history);
  yield* brokenByText(answerIn(history), expect);

  const path = pathOf(history);
  for (const step of visits) if (!path.has(step)) yield `The run must go through "${step}".`;
  for (const step of avoids) if (path.has(step)) yield `The run must not go through "${step}".`;

  const { costUsd } = run.usage;
  if (maxCostUsd !== undefined && (costUsd === null || costUsd > maxCostUsd))
    yield `The run may cost $${maxCostUsd}, and ${costUsd === null ? "a model's price is unknown" : `cost $${costUsd}`}.`;
  const seconds = durationOf(run) / 1000;
  if (maxSeconds !== undefined && seconds > maxSeconds)
    yield `The run may take ${maxSeconds} s, and took ${seconds} s.`;
}

/** These say how a node came by its result, and are seldom the same twice. */
const INCIDENTAL = ['usage', 'toolCalls', 'headers'];

function resultOf({ run: { output }, main }: History): unknown {
  if (main === undefined || !isObject(output)) return output;
  return Object.fromEntries(Object.entries(output).filter(([name]) => !INCIDENTAL.includes(name)));
}

/** What the caller of a webhook or a form got, wherever the run went afterwards. */
const responseOf = ({ steps }: Recording) =>
  [...steps.values()].find(
    ({ node, owner, record }) => node.definition.role === 'respond' && !owner && record.status === 'succeeded',
  )?.record.output;

/** Reused steps cost nothing, so the replay itself does not meet a budget that has been lowered. */
function* overBudget({ usage: { costUsd, totalTokens } }: Recording, { graph: { file } }: Recording) {
  if (file.budgetUsd !== undefined && costUsd !== null && costUsd > file.budgetUsd)
    yield `It cost $${costUsd}, and the draft's budget is $${file.budgetUsd}.`;
  if (file.budgetTokens !== undefined && totalTokens > file.budgetTokens)
    yield `It used ${totalTokens} tokens, and the draft's budget is ${file.budgetTokens}.`;
}

/** How a replay ended otherwise than the real run: in its result, or in what it would have written. */
export function* differences(real: Recording, replayed: Recording): Generator<string> {
  const [before, after] = [real.history.run, replayed.history.run];
  if (after.status === 'cancelled') return yield 'The replay was cancelled.';
  if (after.error && after.error.code !== before.error?.code) yield `It would fail with ${after.error.code}.`;
  else if (after.error?.node !== before.error?.node && after.error) yield `It would fail at "${after.error.node}".`;
  else if (before.error && !after.error) yield `It would succeed, where it failed with ${before.error.code}.`;
  else if (after.error?.message !== before.error?.message) yield 'It would fail with another message.';
  else if (!isDeepStrictEqual(resultOf(real.history), resultOf(replayed.history)))
    yield 'The result would be different.';
  if (!isDeepStrictEqual(responseOf(real), responseOf(replayed))) yield 'The caller would get another response.';
  yield* unanswered(replayed.history);
  const { entry } = real.history;
  if (entry !== undefined && entry !== replayed.history.entry) yield `It began at "${entry}", which the draft lacks.`;
  if (!before.error && !after.error) yield* overBudget(real, replayed);

  const wrote = new Map(writesIn(real));
  for (const [address, { record }] of writesIn(replayed)) {
    const isOld = wrote.delete(address);
    if (record.origin !== 'reused' && record.notes?.notSent !== undefined)
      yield isOld ? `"${address}" would write something else.` : `"${address}" would write, and did not.`;
  }
  for (const address of wrote.keys()) yield `"${address}" wrote, and would not.`;
}
