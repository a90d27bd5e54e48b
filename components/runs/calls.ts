import type { RoundState, RunStatus, StepState } from '@/lib/services/runs/schema';

type CallState = RoundState['calls'][number];

/** One of an agent's tool calls. `round` and `place` count from 0, and the address, `agent[1.1]`, from 1. */
export interface Call extends CallState {
  address: string;
  round: number;
  place: number;
  state: RunStatus;
  /** What its state does not say. */
  remark: string | undefined;
}

const STATES = { succeeded: 'succeeded', failed: 'failed', rejected: 'cancelled', timeout: 'cancelled' } as const;
const REMARKS: Partial<Record<string, string>> = { rejected: 'rejected', timeout: 'not approved in time' };

/** Calls are made one after another, so the first with no outcome is where the agent stands. */
export function callsOf({ address, status, durationMs, rounds = [] }: StepState): Call[] {
  return rounds.flatMap(({ calls }, round) => {
    const current = calls.findIndex((call) => call.status === null);
    return calls.map((call, place) => {
      const unmade =
        durationMs !== null || status === 'cancelled' ? 'cancelled' : place === current ? status : 'queued';
      return {
        ...call,
        address: `${address}[${round + 1}.${place + 1}]`,
        round,
        place,
        state: call.status ? STATES[call.status] : unmade,
        remark: call.edited ? 'edited' : REMARKS[call.status ?? ''],
      };
    });
  });
}
