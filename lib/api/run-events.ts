import type { ServerResponse } from 'node:http';
import type { Runtime } from '@/lib/runtime';
import { hasEnded, type RunEvents } from '@/lib/services/runs/schema';
import { StepLog } from '@/lib/services/runs/step-log';
import {
  hearsTokens,
  hiddenFrom,
  type Reader,
  runFor,
  seesSecrets,
  withoutSecretsIn,
} from '@/lib/services/runs/typed-secrets';

/** Often enough to keep a proxy from closing a quiet stream. */
const REFRESH_MS = 15_000;

/**
 * Events are read from the journal, and a commit is only the hint to look. So an event's id, the number of segments
 * it covers, is all that a caller needs in order to resume, even after a restart.
 */
export async function streamRunEvents(
  reader: Reader,
  runtime: Runtime,
  runId: string,
  lastEventId: number,
  outgoing: ServerResponse,
): Promise<void> {
  const { runs } = reader.workspace;
  await runs.statusOf(runId);
  const hears = await hearsTokens(reader, runId);
  outgoing.writeHead(200, {
    'content-type': 'text/event-stream',
    'cache-control': 'no-store',
    'x-accel-buffering': 'no',
  });
  const send = <Name extends keyof RunEvents>(name: Name, data: RunEvents[Name], id?: number) =>
    outgoing.write(`event: ${name}\n${id === undefined ? '' : `id: ${id}\n`}data: ${JSON.stringify(data)}\n\n`);

  let open = true;
  let news = true;
  let rouse = () => {};
  const nextNudge = () =>
    new Promise<void>((resolve) => {
      rouse = resolve;
    });
  const changed = () => {
    news = true;
    rouse();
  };
  const closed = () => {
    open = false;
    rouse();
  };
  outgoing.on('close', closed).on('drain', () => rouse());
  const refresh = setInterval(changed, REFRESH_MS);
  const unwatch = runtime.watch(runId, {
    changed,
    closed,
    token: hears ? ({ answer: _, ...token }) => token.text && send('token', token) : undefined,
  });

  let hidden: ReturnType<typeof hiddenFrom> | undefined;
  /** Of a step's state, only its error can hold one. */
  async function withoutSecrets(steps: RunEvents['steps']): Promise<RunEvents['steps']> {
    if (seesSecrets(reader) || !steps.some(({ error }) => error)) return steps;
    hidden ??= hiddenFrom(reader, runId);
    const secrets = await hidden;
    return steps.map((step) => ({ ...step, error: step.error && withoutSecretsIn(step.error, secrets) }));
  }

  try {
    const log = new StepLog();
    while (open && !outgoing.destroyed) {
      news = false;
      // The run is read first, so that no step is missing when it is reported as ended.
      const run = await runs.get(runId);
      for await (const segment of runs.segments(runId, log.length)) {
        const addresses = log.add(segment);
        if (log.length > lastEventId) send('steps', await withoutSecrets(log.states(addresses)), log.length);
        while (open && outgoing.writableNeedDrain) await nextNudge();
        if (!open) return;
      }
      send('run', await runFor(reader, run));
      if (hasEnded(run.status)) return;
      while (open && !news) await nextNudge();
    }
  } finally {
    clearInterval(refresh);
    unwatch();
    outgoing.end();
  }
}
