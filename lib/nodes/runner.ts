import type { Message } from '@/lib/ai';
import type { Mcp } from '@/lib/ai/mcp';
import type { Offers } from '@/lib/ai/offered';
import type { Result } from '@/lib/engine/call';
import type { Loop } from '@/lib/engine/loop';
import type { MemorySpec } from '@/lib/engine/memory';
import type { Answer, Question } from '@/lib/engine/question';
import type { Budget, Meter } from '@/lib/engine/spending';
import type { Channel } from '@/lib/engine/streaming';
import type { FileReference } from '@/lib/graph/file-reference';
import type { InputField } from '@/lib/graph/inputs';
import type { ConfigOf, NodeDefinition } from '@/lib/graph/node';
import type { JsonObject } from '@/lib/json';
import type { Chromium } from '@/lib/platform/chromium';
import type { Outbound } from '@/lib/platform/outbound';
import type { StoredValues } from './connect/key-value/capability';
import type { Credentials } from './credentials';
import type { Knowledge } from './knowledge/capability';

export interface WorkflowTool {
  id: string;
  name: string;
  description: string;
  inputs: InputField[];
}

/** An agent's place in a conversation. It ends with `keep` or `drop`, in the commit that ends the step. */
export interface OpenTurn {
  earlier: Message[];
  keep(messages: Message[]): void;
  drop(): void;
}

/** Spaces a workspace's requests to a host, across all its steps, runs and processes. */
export interface Pacing {
  /** Waits until the host is open, and closes it for the gap. */
  turn(host: string, gapMs: number, signal: AbortSignal): Promise<void>;
  /** Keeps it closed for at least this long. */
  hold(host: string, ms: number): Promise<void>;
}

/**
 * All that a runner can do. Each capability is already scoped to the run's workspace.
 * A `key` names a journalled call within its step: on a replay, the call with that key gives its recorded result.
 */
export interface Step {
  /** `$json`. */
  readonly input: unknown;
  /** The value on each live incoming edge, in file order. */
  inputs(): { node: string; value: unknown }[];
  /** The resolved config of the carrier of that kind, if one is wired in. */
  carrier<Carrier extends NodeDefinition>(definition: Carrier): ConfigOf<Carrier> | undefined;
  /** Aborts when the step is cancelled. It never does during a write, whose outcome is always awaited. */
  readonly signal: AbortSignal;
  /** The same on every attempt at this step, and on no other step. */
  readonly idempotencyKey: string;
  /** Adds to what the step's record shows beside its input and output. Secrets are masked. */
  note(details: JsonObject): void;

  /** Masks secrets. The runtime does so in all that it keeps, so this is only for text that is about to be cut short. */
  mask(text: string): string;

  readonly workspaceId: string;
  readonly outbound: Outbound;
  /** To ask at the last moment before a write that is not over `outbound.request`. With an error, it must not be sent. */
  veto(): Error | undefined;
  readonly credentials: Credentials;
  readonly offers: Offers;
  readonly pacing: Pacing;
  readonly meter: Meter;
  /** Holds the workflows and inner nodes that this step goes on to run to its own budget. */
  passOnBudget(budget: Budget): void;
  /** A list for what calls have brought so far. It is journalled only if a cap stops the step, and comes back with the resume. */
  paidFor<Item>(key: string): (Item | null)[];
  readonly mcp: Mcp;
  readonly chromium: Chromium | undefined;
  readonly knowledge: Knowledge;
  readonly storedValues: StoredValues;
  readonly files: {
    read(id: string): Promise<FileReference & { content: Uint8Array }>;
    /** Secrets are masked. */
    save(name: string, mediaType: string, content: Uint8Array): Promise<FileReference>;
  };

  /** The workspace's cache of model replies. Secrets are masked. */
  readonly replies: {
    get(key: string): Promise<unknown>;
    put(key: string, reply: unknown, seconds: number): Promise<void>;
  };

  /** The workspace's published workflows. `active` leaves out the one that this step is in. */
  readonly workflows: {
    describe(id: string): Promise<WorkflowTool>;
    active(): Promise<WorkflowTool[]>;
    canWrite(id: string): Promise<boolean>;
  };
  innerCanWrite(id: string): Promise<boolean>;
  openTurn(memory: MemorySpec): Promise<OpenTurn>;
  /** The conversation before this message, if the workflow's caller sent one as `messages`. */
  givenHistory(): Message[];
  /** Calls one of Millrace's own tools with a member's rights. Only built-in nodes may. */
  actAs(member: string, tool: string, args: unknown): Promise<unknown>;

  /** Whether anyone follows the run live, so that streaming is worth its cost. */
  readonly listening: boolean;
  /** Shows a piece of a reply to those who follow the run. It is not stored. */
  stream(channel: Channel, text: string): void;
  /** What was streamed so far is no part of the reply. With `tentative`, the same may be said of what follows. */
  restartReply(tentative: boolean): void;

  /** Does the work unless its JSON result is already in the journal. */
  once<Result>(key: string, work: () => Result | Promise<Result>): Promise<Result>;
  /** These may outlast the process. A step waits on one at a time. */
  ask(key: string, question: Question): Promise<Answer>;
  sleepUntil(time: number): Promise<void>;
  callWorkflow(key: string, workflowId: string, input: unknown): Promise<Result>;
  /** Runs one of the node's inner nodes as a step inside this one. */
  runInner(key: string, id: string, input: unknown): Promise<Result>;
}

/** An output that leaves by a port other than `out`. */
export class Branch {
  constructor(
    readonly port: string,
    readonly output: unknown,
  ) {}
}

/**
 * Returns the step's output, a `Branch` or a `Loop`, or a promise of one. A runner whose work grows with its input is a
 * generator, and shares the thread at each `yield`. Work that cannot pause goes through `calculate`.
 */
type Run<Config> = (config: Config, step: Step) => unknown | Branch | Loop;

/**
 * Decides when a runner that is not pure has its attempts. Between them a write counts as unsent: a cancellation
 * stops it, and a crash leaves no doubt.
 */
type Around<Config> = (config: Config, step: Step, attempt: () => Promise<unknown>) => Promise<unknown>;

export interface Runner {
  definition: NodeDefinition;
  run: Run<JsonObject>;
  around?: Around<JsonObject>;
}

/** A runner gets resolved, valid config. It never sees a template, retries, prices a call or filters by workspace. */
export function implement<Definition extends NodeDefinition>(
  definition: Definition,
  run: Run<ConfigOf<Definition>>,
  around?: Around<ConfigOf<Definition>>,
): Runner {
  return { definition, run: run as Runner['run'], around: around as Runner['around'] };
}
