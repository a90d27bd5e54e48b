import type { Failure } from '@/lib/errors';
import type { JsonObject } from '@/lib/json';
import type { Script } from './script';
import type { Charge, Hold, Operation } from './spending';

export interface StepFailure extends Failure {
  node?: string;
}

/** Where an outcome came from, if the step did not run for it. */
export type Origin = 'reused' | 'pinned' | 'mocked';

export interface Finish {
  origin?: Origin;
  /** Absent for `out`. */
  port?: string;
  /** The failure that the error policy turned into this output. */
  error?: StepFailure;
  /** A loop's Message blocks. */
  messages?: string[];
  /** For the run itself: the field of its output that holds the main value. */
  main?: string;
  notes?: JsonObject;
}

export interface OpenQuestion {
  key: string;
  approvalId: string;
  expiresAt: number | null;
}

export interface OpenCall {
  callId: string;
  provider: string;
  model: string;
  operation?: Operation | undefined;
  scopes: string[];
  hold: Hold;
  estimate: Charge;
  offered?: boolean | undefined;
  /** The sub-workflows that it is made inside, whose caps it counts against too. */
  callees?: string[] | undefined;
  /** It has holds on caps, which its settlement removes. */
  underCap?: true | undefined;
}

/** What an earlier run left unsettled at an address. It holds for this run's step there, if it comes to one. */
export interface Legacy {
  /** The run of the first attempt, so that an idempotent write keeps its key. */
  firstRun: string | undefined;
  inDoubt: boolean;
}

/** What can happen at an address, and what is recorded with it beside an input and an output. */
export interface Details {
  opened: { variablesRevision: number; basedOn?: string; entry?: string; script?: Script; failureRun?: string };
  began: undefined;
  finished: Finish | undefined;
  failed: { error: StepFailure; notes?: JsonObject; origin?: Origin };
  /** By the error policy, after a delay; or, for the run, by a resume. */
  retried: { delayMs: number; error?: StepFailure };
  cancelled: undefined;
  /** A write is about to leave. Until an outcome follows, nobody knows whether it arrived. */
  sending: undefined;
  /** The write never left, or was refused. */
  cleared: undefined;
  remembered: { key: string };
  slept: undefined;
  asked: OpenQuestion;
  /** With no output, the question was withdrawn. */
  answered: { approvalId: string };
  reserved: OpenCall;
  settled: { callId: string; charge: Charge | null; estimated: boolean };
  /** The run came back from a backup. Its original may have gone on, and sent writes of which nothing is known. */
  restored: undefined;
  inherited: Legacy;
}

export type Kind = keyof Details;

export type Entry = {
  [K in Kind]: { kind: K; address: string; time: number; input: unknown; output: unknown; detail: Details[K] };
}[Kind];

/** A kind is stored as its index here, so new ones go at the end. */
export const KINDS: readonly Kind[] = [
  'opened',
  'began',
  'finished',
  'failed',
  'retried',
  'cancelled',
  'sending',
  'cleared',
  'remembered',
  'slept',
  'asked',
  'answered',
  'reserved',
  'settled',
  'restored',
  'inherited',
];
