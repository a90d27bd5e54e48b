import { type Attributes, SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { nodeIdOf, outerAddress, RUN } from '@/lib/engine/address';
import type { Entry } from '@/lib/engine/entries';
import type { Task } from '@/lib/engine/frame';
import { NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import { aiAgent } from '@/lib/nodes/ai/ai-agent/definition';
import type { Observer, RunObserver } from '@/lib/runtime/observer';
import { type Outcome, outcomeOf } from './outcome';
import { openSpans, type Spans } from './spans';

interface Description {
  name: string;
  attributes: Attributes;
  kind?: SpanKind;
}

/** As the GenAI conventions name and mark a span. */
function operation(name: string, subject: string, attributes: Attributes): Description {
  return { name: `${name} ${subject}`, attributes: { 'gen_ai.operation.name': name, ...attributes } };
}

/** Turns one run's journal into spans. No input, output or error message goes into them. */
class RunTrace implements RunObserver {
  /** The node type of each step under way, and the time of its latest entry. */
  private readonly steps = new Map<string, { type: string; since: number }>();
  private readonly callStarts = new Map<string, number>();

  constructor(
    private readonly spans: Spans,
    private readonly observed: Parameters<Observer>[0],
  ) {}

  performing({ address, node }: Task): void {
    this.steps.set(address, { type: node.definition.type, since: Date.now() });
  }

  recorded(entry: Entry): void {
    const outcome = outcomeOf(entry);
    if (outcome) this.endStep(entry, outcome);
    else if (entry.kind === 'reserved') this.callStarts.set(entry.detail.callId, entry.time);
    else if (entry.kind === 'settled') this.endCall(entry);
    else if (entry.kind === 'remembered') this.endRound(entry);
  }

  private attemptAt(address: string): string {
    const { attempts = 1, endedAt } = this.observed.history.records.get(address) ?? {};
    return `${address} ${attempts + (endedAt === undefined ? 0 : 1)}`;
  }

  private describe(address: string): Description {
    const { run, graph } = this.observed;
    if (address === RUN) {
      return operation('invoke_workflow', graph.file.name, {
        'gen_ai.workflow.name': graph.file.name,
        'millrace.run.id': run.id,
        'millrace.workflow.id': run.workflowId,
        'millrace.workspace.id': run.workspaceId,
      });
    }
    const [id, type] = [nodeIdOf(address), this.steps.get(address)?.type];
    const attributes = { 'millrace.step.address': address, 'millrace.node.type': type };
    return type === aiAgent.type
      ? operation('invoke_agent', id, { ...attributes, 'gen_ai.agent.name': id })
      : { name: `step ${id}`, attributes };
  }

  private endStep({ address, time }: Entry, { status, error }: Outcome): void {
    const { startedAt = time, retryAt = 0 } = this.observed.history.records.get(address) ?? {};
    const { name, attributes } = this.describe(address);
    const parent = address === RUN ? undefined : outerAddress(address);
    const description = { name, attributes: { ...attributes, 'millrace.status': status } };
    this.emit(this.attemptAt(address), parent, description, [Math.max(startedAt, retryAt), time], error?.code);
    this.steps.delete(address);
  }

  private endCall({ address, time, detail: { callId, charge, estimated } }: Entry & { kind: 'settled' }): void {
    const { provider, model = '', operation: name = 'chat' } = this.observed.history.calls.get(callId) ?? {};
    const description = operation(name, model, {
      'gen_ai.provider.name': provider,
      'gen_ai.request.model': model,
      'gen_ai.usage.input_tokens': charge?.inputTokens,
      'gen_ai.usage.output_tokens': charge?.outputTokens,
      'millrace.cost.usd': charge?.costNanos == null ? undefined : charge.costNanos / NANOS_PER_DOLLAR,
    });
    const failure = charge ? (estimated ? 'USAGE_LOST' : undefined) : 'REFUSED';
    this.emit(
      callId,
      address,
      { ...description, kind: SpanKind.CLIENT },
      [this.callStarts.get(callId) ?? time, time],
      failure,
    );
    this.callStarts.delete(callId);
  }

  /** An agent journals each model call and each tool call as it ends, one after another. */
  private endRound({ address, time, output, detail: { key } }: Entry & { kind: 'remembered' }): void {
    const step = this.steps.get(address);
    if (step?.type !== aiAgent.type || !/^(model|tool):/.test(key)) return;
    if (key.startsWith('tool:')) {
      const { name, status } = output as { name: string; status: string };
      const description = operation('execute_tool', name, { 'gen_ai.tool.name': name });
      this.emit(
        `${address} ${key}`,
        address,
        description,
        [step.since, time],
        status === 'succeeded' ? undefined : status,
      );
    }
    step.since = time;
  }

  private emit(
    self: string,
    holder: string | undefined,
    { name, attributes, kind }: Description,
    [from, to]: [number, number],
    failure?: string,
  ): void {
    const place = {
      runId: this.observed.run.id,
      self,
      parent: holder === undefined ? undefined : this.attemptAt(holder),
    };
    const span = this.spans.start(place, name, Math.min(from, to), attributes, kind);
    if (failure) span.setAttribute('error.type', failure).setStatus({ code: SpanStatusCode.ERROR });
    span.end(new Date(to));
  }
}

export function createTraces(): { observer: Observer; close(): Promise<void> } {
  const spans = openSpans();
  return {
    close: spans.close,
    observer(observed) {
      // The sampler decides on a root span, and a run's own is made only when the run ends.
      const isSampled = spans.start({ runId: observed.run.id, self: RUN }, 'sample', Date.now(), {}).isRecording();
      return isSampled ? new RunTrace(spans, observed) : undefined;
    },
  };
}
