import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { RUN } from '@/lib/engine/address';
import { NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import type { Sql } from '@/lib/platform/database';
import { readLoad } from '@/lib/runtime/due';
import type { Observer } from '@/lib/runtime/observer';
import { outcomeOf } from './outcome';

const SECONDS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 600, 3600, 86_400];

/** No label holds what a tenant chose, so the number of series is fixed. */
export function createMetrics(sql: Sql) {
  const registry = new Registry();
  const named = (name: string, help: string) => ({ name: `millrace_${name}`, help, registers: [registry] });
  collectDefaultMetrics({ register: registry });

  const runs = new Histogram({
    ...named('run_duration_seconds', 'Runs that ended in this process, from start to end, waits included.'),
    labelNames: ['trigger', 'status'],
    buckets: SECONDS,
  });
  const steps = new Counter({ ...named('steps_total', 'Attempts at steps that ended.'), labelNames: ['status'] });
  const calls = new Counter({
    ...named('provider_calls_total', 'Calls to model providers: counted, estimated or refused.'),
    labelNames: ['provider', 'outcome'],
  });
  const tokens = new Counter({
    ...named('tokens_total', 'Tokens used by runs.'),
    labelNames: ['provider', 'direction'],
  });
  const cost = new Counter({
    ...named('cost_usd_total', 'What calls with a known price cost.'),
    labelNames: ['provider'],
  });
  const up = new Gauge(named('database_up', 'Whether the database answered this scrape.'));
  const active = new Gauge(named('runs_active', 'Runs that some process has, in the whole installation.'));
  const due = new Gauge(named('runs_due', 'Runs that need a process and have none, in the whole installation.'));
  const delay = new Gauge(named('runs_due_oldest_seconds', 'How long the first of those has needed one.'));

  const observer: Observer = ({ run, history }) => ({
    recorded(entry) {
      const status = outcomeOf(entry)?.status;
      if (status && entry.address === RUN)
        runs.observe({ trigger: run.trigger, status }, (entry.time - run.createdAt) / 1000);
      else if (status) steps.inc({ status });
      if (entry.kind !== 'settled') return;
      const { callId, charge, estimated } = entry.detail;
      const provider = history.calls.get(callId)?.provider;
      calls.inc({ provider, outcome: charge ? (estimated ? 'estimated' : 'counted') : 'refused' });
      if (!charge) return;
      tokens.inc({ provider, direction: 'input' }, charge.inputTokens);
      tokens.inc({ provider, direction: 'output' }, charge.outputTokens);
      cost.inc({ provider }, (charge.costNanos ?? 0) / NANOS_PER_DOLLAR);
    },
  });

  async function render(): Promise<{ contentType: string; text: string }> {
    const now = Date.now();
    const load = await readLoad(sql, now).catch(() => undefined);
    up.set(load ? 1 : 0);
    active.set(load?.active ?? Number.NaN);
    due.set(load?.due ?? Number.NaN);
    delay.set(load ? (now - (load.oldest ?? now)) / 1000 : Number.NaN);
    return { contentType: registry.contentType, text: await registry.metrics() };
  }

  return { observer, render };
}

export type Metrics = ReturnType<typeof createMetrics>;
