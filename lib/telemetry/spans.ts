import { createHash } from 'node:crypto';
import { type Attributes, ROOT_CONTEXT, type Span, type SpanKind, trace } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { version } from '@/package.json';

/** A span and its parent are named within their run. Without a parent it is the root. */
export interface SpanPlace {
  runId: string;
  self: string;
  parent?: string | undefined;
}

const digest = (text: string, length: number) => createHash('sha256').update(text).digest('hex').slice(0, length);

/** Ids are derived from names, so that a run is one trace, however many processes and restarts it goes through. */
export function openSpans() {
  let next = { traceId: '', spanId: '' };
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'millrace', 'service.version': version }))
      .merge(detectResources({ detectors: [envDetector] })),
    idGenerator: { generateTraceId: () => next.traceId, generateSpanId: () => next.spanId },
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  const tracer = provider.getTracer('millrace', version);

  return {
    start(
      { runId, self, parent }: SpanPlace,
      name: string,
      startTime: number,
      attributes: Attributes,
      kind?: SpanKind,
    ): Span {
      const ids = (within: string) => ({ traceId: digest(runId, 32), spanId: digest(`${runId} ${within}`, 16) });
      next = ids(self);
      // A root that never ends is never sent. It shows what OTEL_TRACES_SAMPLER decides for this run.
      const rootFlags = () => tracer.startSpan('', {}, ROOT_CONTEXT).spanContext().traceFlags;
      const context =
        parent === undefined
          ? ROOT_CONTEXT
          : trace.setSpanContext(ROOT_CONTEXT, { ...ids(parent), traceFlags: rootFlags() });
      return tracer.startSpan(name, { startTime: new Date(startTime), attributes, kind }, context);
    },
    /** Sends what is left. A collector that is down must not fail the shutdown. */
    close: () => provider.shutdown().catch(() => {}),
  };
}

export type Spans = ReturnType<typeof openSpans>;
