import type { Platform } from '@/lib/platform';
import type { Observer } from '@/lib/runtime/observer';
import type { Metrics } from './metrics';

export interface Telemetry {
  observers: Observer[];
  metrics: Metrics | undefined;
  close(): Promise<void>;
}

/** What is not switched on is not loaded. */
export async function openTelemetry({ settings, database }: Platform): Promise<Telemetry> {
  const metrics = settings.metricsToken ? (await import('./metrics')).createMetrics(database.sql) : undefined;
  const traces = settings.traces ? (await import('./traces')).createTraces() : undefined;
  return {
    observers: [metrics, traces].flatMap((part) => part?.observer ?? []),
    metrics,
    close: async () => traces?.close(),
  };
}
