import { onTestFinished } from 'vitest';
import type { Bound, Charge } from '@/lib/engine/spending';
import type { JsonObject } from '@/lib/json';
import type { Runner, Step } from '@/lib/nodes/runner';
import { createOutbound } from '@/lib/platform/outbound';

interface Options {
  listening?: boolean;
  /** The config of the wired AI Model. */
  model?: object;
  /** Stands for a budget that leaves room for this many output tokens. */
  grant?: number;
  /** A credential of the run's. */
  secret?: string;
}

/** A step with the real guard, allowed onto loopback, that keeps what a runner does with it. */
export function fakeStep({ listening = false, model, grant, secret }: Options = {}) {
  const outbound = createOutbound({ allowHosts: [{ host: '127.0.0.1' }] });
  onTestFinished(() => outbound.close());
  const controller = new AbortController();
  const ledger: { bound: Bound; outcomes: (Charge | string)[] }[] = [];
  const notes: JsonObject = {};
  const streamed = { reply: [] as string[], reasoning: [] as string[] };
  const saved = new Map<string, Uint8Array>();
  const step = {
    outbound,
    listening,
    signal: controller.signal,
    idempotencyKey: 'key-of-this-step',
    carrier: () => model,
    note: (details: JsonObject) => Object.assign(notes, details),
    paidFor: () => [],
    mask: (text: string) => (secret ? text.replaceAll(secret, '[secret]') : text),
    stream: (channel: 'reply' | 'reasoning', text: string) => streamed[channel].push(text),
    files: {
      read: async (id: string) => ({ content: saved.get(id) }),
      async save(name: string, mediaType: string, content: Uint8Array) {
        const id = `file_${saved.size}`;
        saved.set(id, content);
        return { id, name, mediaType, bytes: content.length };
      },
    },
    meter: {
      async reserve(bound: Bound) {
        const outcomes: (Charge | string)[] = [];
        ledger.push({ bound, outcomes });
        const outputTokens = grant ?? (bound.capped ? bound.outputTokens : undefined);
        return { outputTokens, settle: (outcome: Charge | string) => outcomes.push(outcome) };
      },
    },
  } as unknown as Step;
  return {
    step,
    notes,
    streamed,
    saved,
    ledger,
    /** Every settlement, in the order of the reservations. */
    settled: () => ledger.flatMap(({ outcomes }) => outcomes),
    cancel: (reason: Error) => controller.abort(reason),
    run: async ({ definition, run }: Runner, config: object) =>
      (await run(definition.config.parse(config), step)) as JsonObject,
  };
}
