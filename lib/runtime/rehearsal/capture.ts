import { isDeepStrictEqual } from 'node:util';
import { RUN } from '@/lib/engine/address';
import type { Answer } from '@/lib/engine/question';
import type { Mock, Script, ScriptedApproval } from '@/lib/engine/script';
import { MillraceError } from '@/lib/errors';
import { DEFAULT_PORT } from '@/lib/graph/workflow';
import { fieldOf } from '@/lib/json';
import type { RecordedStep, Recording } from './recording';
import { writes } from './writes';

const DECISIONS = { approved: 'approve', rejected: 'reject', timeout: 'timeout' } as const;

/** A line of a script, with the exact place that it came from and the name that finds it anywhere. */
interface Found<Line> {
  place: string;
  name: string;
  line: Omit<Line, 'step'>;
}

/** The first of each name goes by that name, so that it still applies when a model takes another way to it. */
function named<Line>(found: Found<Line>[]) {
  const firsts = new Map<string, Found<Line>['line']>();
  return found.flatMap(({ place, name, line }) => {
    if (firsts.has(name)) return isDeepStrictEqual(firsts.get(name), line) ? [] : { step: place, ...line };
    firsts.set(name, line);
    return { step: name, ...line };
  });
}

/** Steps at the top come first, since their address is their name. */
const topFirst = ({ steps }: Recording) =>
  [...steps].sort(([a, first], [b, second]) => Number(b === second.node.id) - Number(a === first.node.id));

function wrote(step: RecordedStep): boolean {
  if (step.node.definition.effect === 'pure') return false;
  try {
    return writes(step, step.node.config(step));
  } catch (error) {
    if (error instanceof MillraceError) return step.node.reach.writes;
    throw error;
  }
}

/** The writes that a run made, or tried to, by address. */
export const writesIn = (recording: Recording) =>
  topFirst(recording).filter(([, step]) => step.record.status !== 'cancelled' && wrote(step));

function mockOf([place, { node, record }]: [string, RecordedStep]): Found<Mock> {
  const { error, output, port } = record;
  const line = error
    ? { error: { code: error.code, message: error.message.replace(`Step "${place}": `, '') } }
    : { output, ...(port !== DEFAULT_PORT && { port }) };
  return { place, name: node.id, line };
}

function approvalsOf([address, { node, record }]: [string, RecordedStep]): Found<ScriptedApproval>[] {
  return [...(record.memory ?? [])].flatMap(([key, value]) => {
    const call = /^(.+):approval$/.exec(key)?.[1];
    if (key !== 'answer' && call === undefined) return [];
    const { status, values } = value as Answer;
    const use = record.memory?.get(`tool:${call}`);
    // Arguments that the person left alone were the model's, which may choose others next time.
    const hasValues = call === undefined ? Object.keys(values).length > 0 : fieldOf(use, 'edited') === true;
    const line = { decision: DECISIONS[status], ...(hasValues && { values }) };
    return { place: `${address}[${key}]`, name: String(fieldOf(use, 'name') ?? node.id), line };
  });
}

/** What people decided in a run and what its writes were answered, as a script for running it again. */
export function scriptOf(recording: Recording): Script {
  const { script, records } = recording.history;
  return {
    approvals: named(topFirst(recording).flatMap(approvalsOf)),
    mocks: named(writesIn(recording).map(mockOf)),
    memoryAt: script ? script.memoryAt : new Date(records.get(RUN)?.startedAt ?? 0).toISOString(),
  };
}
