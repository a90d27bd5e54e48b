import { once } from 'node:events';
import type { RequestListener } from 'node:http';
import { MillraceError } from '@/lib/errors';
import { startRetention } from '@/lib/operations/retention';
import { openPlatform, type Platform } from '@/lib/platform';
import { joinCluster } from '@/lib/platform/cluster';
import { lockInstance } from '@/lib/platform/lock';
import type { Environment, InngestSettings } from '@/lib/platform/settings';
import { type Runtime, startRuntime } from '@/lib/runtime';
import { EmbeddedDriver } from '@/lib/runtime/embedded-driver';
import { createServices } from '@/lib/services';
import { openTelemetry } from '@/lib/telemetry';
import { sendJson } from './answer';
import { createApi, isForApi } from './app';
import { sendError } from './errors';
import { listen } from './listener';
import { type Cluster, LIVENESS_PATH, operatorEndpoints } from './operator';
import { createPages } from './pages';

function refuse({ log }: Platform, code: string, message: string): RequestListener {
  const error = new MillraceError(code, message, { retryAfterMs: 1000 });
  return (_, outgoing) => sendError(outgoing.setHeader('connection', 'close'), error, log);
}

const OUSTED =
  'Another Millrace server took this PostgreSQL database while the connection to it was lost, so this one has stopped.';

/** Gives the driver for an installation whose settings name Inngest. */
type Connect = (platform: Platform, settings: InngestSettings) => Cluster | Promise<Cluster>;

/** The whole product on one port. `pagesDir` is the folder that holds the Next.js build. */
export async function startServer(env: Environment, pagesDir: string, connect?: Connect) {
  const platform = await openPlatform(env);
  const undo = [platform.close];
  let stopping: Promise<void> | undefined;
  let runtime: Runtime | undefined;
  let handle = refuse(platform, 'STARTING', 'Millrace is starting. Try again in a moment.');

  async function unwind(): Promise<void> {
    handle = refuse(platform, 'SHUTTING_DOWN', 'Millrace is shutting down. Try again in a moment.');
    runtime?.expectStop();
    for (const step of undo.reverse()) await step();
  }

  try {
    const { settings, database } = platform;
    const cluster = settings.inngest && (await connect?.(platform, settings.inngest));
    const claim = new AbortController();
    const ousted = once(claim.signal, 'abort').then(() => new MillraceError('ALREADY_RUNNING', OUSTED));
    undo.push((await (cluster ? joinCluster : lockInstance)(settings, database, () => claim.abort())).release);
    const telemetry = await openTelemetry(platform);
    undo.push(telemetry.close);
    // The port comes first, so that a server that cannot have it resumes no runs.
    const listener = await listen(settings, (incoming, outgoing) =>
      incoming.url === LIVENESS_PATH ? sendJson(outgoing, 200, { status: 'ok' }) : handle(incoming, outgoing),
    );
    undo.push(() => listener.closeAfter(() => runtime?.stop()));

    const services = createServices(platform);
    const { needsSetup } = await services.accounts.instance();
    runtime = await startRuntime(
      platform,
      services,
      cluster?.driver ?? new EmbeddedDriver(database.sql),
      telemetry.observers,
      async (act, runtime) => (await import('./mcp/copilot')).act(act, { platform, services, runtime }),
    );
    undo.push(startRetention(platform));
    undo.push(services.billing.start());
    undo.push(services.mail.startSending(listener.url));
    const api = createApi({ platform, services, runtime }, operatorEndpoints(platform, telemetry, cluster));
    const pages = createPages(pagesDir, platform, services);
    handle = (incoming, outgoing) => (isForApi(incoming.url) ? api : pages)(incoming, outgoing);

    const { url } = listener;
    return {
      url,
      setupUrl: needsSetup
        ? `${platform.settings.publicUrl ?? url}/setup#token=${services.accounts.setupToken}`
        : undefined,
      platform,
      services,
      runtime,
      /** Resolves to the reason if another server takes this one's place. It must then be stopped. */
      ousted,
      /** Refuses new requests, lets steps and answers in flight finish, and closes everything. */
      stop(): Promise<void> {
        stopping ??= unwind();
        return stopping;
      },
    };
  } catch (error) {
    await unwind();
    throw error;
  }
}
