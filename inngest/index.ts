import { Inngest } from 'inngest';
import { serve } from 'inngest/edge';
import type { Cluster } from '@/lib/api/operator';
import type { Platform } from '@/lib/platform';
import type { InngestSettings } from '@/lib/platform/settings';
import { ClusterDriver, type WakeUp } from '@/lib/runtime/cluster/driver';
import { followRun, RUN_DUE, toEvent } from './follow-run';

const SERVE_PATH = '/api/inngest';
const REQUEST_MS = 10_000;

/** The driver that has Inngest deliver the work, and the endpoint that Inngest calls. */
export function connectInngest({ database, log }: Platform, settings: InngestSettings): Cluster {
  const { baseUrl, eventKey, signingKey, signingKeyFallback, serveOrigin, concurrency } = settings;
  const client = new Inngest({
    id: 'millrace',
    baseUrl,
    eventKey,
    signingKey,
    signingKeyFallback,
    // Development mode takes unsigned calls.
    isDev: false,
    // The journal is the checkpoint, and nothing but ids may reach Inngest.
    checkpointing: false,
    aiMetadata: false,
    logger: log.child({ from: 'inngest' }, { level: log.level === 'debug' ? 'debug' : 'silent' }),
    fetch: (url, options) => fetch(url, { ...options, signal: AbortSignal.timeout(REQUEST_MS) }),
  });

  const conceal = (about: object) => (err: unknown) => {
    log.error({ ...about, err }, 'run could not be advanced');
    throw new Error("The slice failed. The server's log has the cause.");
  };
  const worker = {
    slice: (runId: string) => driver.slice(runId).catch(conceal({ runId })),
    serveLine: (workspaceId: string) => driver.serveLine(workspaceId).catch(conceal({ workspaceId })),
  };
  const run = client.createFunction(
    { id: 'run', triggers: [{ event: RUN_DUE }], concurrency: { key: 'event.data.workspaceId', limit: concurrency } },
    ({ event, step }) => {
      const wakeUp = event.data as WakeUp;
      driver.delivered(wakeUp, event.ts ?? 0);
      return followRun(wakeUp, step, worker);
    },
  );

  const app = { client, functions: [run], serveOrigin, servePath: SERVE_PATH };
  const sync = serve({ ...app, enableUnauthedSync: true });
  const driver: ClusterDriver = new ClusterDriver(database, {
    send: (wakeUps) => client.send(wakeUps.map(toEvent)),
    async register() {
      const url = new URL(SERVE_PATH, serveOrigin);
      const answer = await sync(new Request(url, { method: 'PUT', headers: { host: url.host } }));
      if (!answer.ok) throw new Error(`Inngest answered ${answer.status}: ${await answer.text()}`);
    },
  });
  return { driver, path: SERVE_PATH, handle: serve({ ...app, enableUnauthedSync: false }) };
}
