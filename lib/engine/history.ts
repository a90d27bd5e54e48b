import { DEFAULT_PORT } from '@/lib/graph/workflow';
import type { JsonObject } from '@/lib/json';
import { RUN } from './address';
import type { Details, Entry, Kind, Legacy, OpenCall, OpenQuestion, Origin, StepFailure } from './entries';
import type { Script } from './script';
import { Segments } from './segments';
import { Spending } from './spending';

/** What the journal says of one address. */
export class StepRecord {
  status: 'running' | 'waiting' | 'succeeded' | 'failed' | 'cancelled' = 'running';
  input: unknown;
  output: unknown;
  /** Set once the step has an outcome that the run goes on from. Such a step never runs again. */
  port: string | undefined;
  error: StepFailure | undefined;
  messages: string[] | undefined;
  notes: JsonObject | undefined;
  origin: Origin | undefined;
  endedAt: number | undefined;
  attempts = 1;
  /** How much of the error policy's allowance is used, and when the next try is due. */
  retries = 0;
  retryAt = 0;
  /** Whether a write may have arrived with no answer recorded, and how often that has come up. */
  inDoubt = false;
  doubts = 0;
  /** The results of the step's journalled calls, by key. */
  memory: Map<string, unknown> | undefined;
  question: OpenQuestion | undefined;

  constructor(readonly startedAt: number) {}
}

/** A run's journal, folded. The stored entries and those added live go through the same code. */
export class History {
  readonly records = new Map<string, StepRecord>();
  /** The address of each open question, by approval id. */
  readonly questions = new Map<string, string>();
  /** The reservations that are not settled, by call id. */
  readonly calls = new Map<string, OpenCall & { address: string }>();
  readonly spending = new Spending();
  readonly segments = new Segments();
  variablesRevision = 0;
  /** How often the run has come back from a backup. */
  restores = 0;
  /** The run whose results this one began with. */
  basedOn: string | undefined;
  /** The trigger that fired, if the run named one. */
  entry: string | undefined;
  /** The On Failure run whose request led to this one. */
  failureRun: string | undefined;
  /** Set for a rehearsal. */
  script: Script | undefined;
  /** The field of the run's output that holds its main value. */
  main: string | undefined;
  /** By address. */
  legacies: Map<string, Legacy> | undefined;
  /** Hears of each new entry before it takes effect. */
  observe: ((entry: Entry) => void) | undefined;

  constructor(private readonly now: () => number) {}

  /** Takes in the next stored segment, and gives its entries. */
  load(body: string): Entry[] {
    const entries = this.segments.decode(body);
    for (const entry of entries) this.apply(entry);
    return entries;
  }

  add<K extends Kind>(kind: K, address: string, detail: Details[K], input?: unknown, output?: unknown): void {
    const entry = { kind, address, time: this.now(), input, output, detail } as Entry;
    this.segments.append(entry);
    this.observe?.(entry);
    this.apply(entry);
  }

  get run(): StepRecord {
    return this.recordAt(RUN, 0);
  }

  get ended(): boolean {
    return this.run.status !== 'running';
  }

  recall(address: string, key: string): unknown {
    return this.records.get(address)?.memory?.get(key);
  }

  remember(address: string, key: string, value: unknown): void {
    this.add('remembered', address, { key }, undefined, this.segments.firstCopyOf(value));
  }

  private recordAt(address: string, time: number): StepRecord {
    let record = this.records.get(address);
    if (!record) {
      record = new StepRecord(time);
      this.records.set(address, record);
    }
    return record;
  }

  private apply(entry: Entry): void {
    const { address, time, input, output } = entry;
    if (entry.kind === 'inherited') {
      this.legacies ??= new Map();
      this.legacies.set(address, entry.detail);
      return;
    }
    const record = this.recordAt(address, time);
    if (input !== undefined) record.input = input;
    switch (entry.kind) {
      case 'opened':
        this.variablesRevision = entry.detail.variablesRevision;
        this.basedOn = entry.detail.basedOn;
        this.entry = entry.detail.entry;
        this.script = entry.detail.script;
        this.failureRun = entry.detail.failureRun;
        break;
      case 'began':
        if (record.endedAt !== undefined) record.attempts++;
        reopen(record);
        break;
      case 'finished':
        if (record.endedAt !== undefined && record.status === 'failed') record.attempts++;
        end(record, entry.detail?.error ? 'failed' : 'succeeded', time, entry.detail);
        record.output = output;
        record.port = entry.detail?.port ?? DEFAULT_PORT;
        record.messages = entry.detail?.messages;
        record.inDoubt = false;
        if (address === RUN) this.main = entry.detail?.main;
        break;
      case 'failed':
        end(record, 'failed', time, entry.detail);
        record.retries = 0;
        if (record.inDoubt) record.doubts++;
        break;
      case 'retried':
        reopen(record);
        record.error = entry.detail.error;
        record.attempts++;
        record.retries++;
        record.retryAt = time + entry.detail.delayMs;
        break;
      case 'cancelled':
        end(record, 'cancelled', time, undefined);
        break;
      case 'sending':
        record.inDoubt = true;
        record.doubts++;
        break;
      case 'cleared':
        record.inDoubt = false;
        break;
      case 'remembered':
        memoryOf(record).set(entry.detail.key, output);
        break;
      case 'slept':
        record.status = 'waiting';
        break;
      case 'asked':
        record.status = 'waiting';
        record.question = entry.detail;
        this.questions.set(entry.detail.approvalId, address);
        break;
      case 'answered':
        this.closeQuestion(record, entry.detail.approvalId, output);
        break;
      case 'reserved':
        this.calls.set(entry.detail.callId, { ...entry.detail, address });
        this.spending.hold(entry.detail.scopes, entry.detail.hold);
        break;
      case 'settled':
        this.closeCall(entry.detail);
        break;
      case 'restored':
        this.restores++;
        break;
    }
  }

  private closeQuestion(record: StepRecord, approvalId: string, answer: unknown): void {
    if (record.question && answer !== undefined) memoryOf(record).set(record.question.key, answer);
    record.question = undefined;
    this.questions.delete(approvalId);
    if (record.status === 'waiting') record.status = 'running';
  }

  private closeCall({ callId, charge, estimated }: Details['settled']): void {
    const call = this.calls.get(callId);
    this.calls.delete(callId);
    if (call) this.spending.settle(call.scopes, call.hold, charge, estimated);
  }
}

function reopen(record: StepRecord): void {
  record.status = 'running';
  record.error = undefined;
  record.origin = undefined;
  record.endedAt = undefined;
}

function end(record: StepRecord, status: StepRecord['status'], time: number, detail: Details['finished']): void {
  record.status = status;
  record.endedAt = time;
  record.error = detail?.error;
  record.notes = detail?.notes;
  record.origin = detail?.origin;
}

function memoryOf(record: StepRecord): Map<string, unknown> {
  record.memory ??= new Map();
  return record.memory;
}
