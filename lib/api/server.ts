import type { RequestListener } from 'node:http';
import { MillraceError } from '@/lib/errors';
import { startRetention } from '@/lib/operations/retention';
import { openPlatform, type Platform } from '@/lib/platform';
import { lockInstance } from '@/lib/platform/lock';
import type { Environment } from '@/lib/platform/settings';
import { type Runtime, startRuntime } from '@/lib/runtime';
import { createServices } from '@/lib/services';
import { createApi } from './app';
import { sendError } from './errors';
import { listen } from './listener';
import { createPages } from './pages';

function refuse({ log }: Platform, code: string, message: string): RequestListener {
  const error = new MillraceError(code, message, { retryAfterMs: 1000 });
  return (_, outgoing) => sendError(outgoing.setHeader('connection', 'close'), error, log);
}

const isForApi = (path = '') => path.startsWith('/api/') && !path.startsWith('/api/auth/');

/** The whole product on one port. `pagesDir` is the folder that holds the Next.js build. */
export async function startServer(env: Environment, pagesDir: string) {
  const platform = await openPlatform(env);
  const undo = [platform.close];
  let stopping: Promise<void> | undefined;
  let runtime: Runtime | undefined;
  let handle = refuse(platform, 'STARTING', 'Millrace is starting. Try again in a moment.');

  async function unwind(): Promise<void> {
    handle = refuse(platform, 'SHUTTING_DOWN', 'Millrace is shutting down. Try again in a moment.');
    for (const step of undo.reverse()) await step();
  }

  try {
    undo.push((await lockInstance(platform.settings, platform.database)).release);
    // The port comes first, so that a server that cannot have it resumes no runs.
    const listener = await listen(platform.settings, (incoming, outgoing) => handle(incoming, outgoing));
    undo.push(() => listener.closeAfter(() => runtime?.stop()));

    const services = createServices(platform);
    const { needsSetup } = await services.accounts.instance();
    runtime = await startRuntime(platform, services);
    undo.push(startRetention(platform));
    const api = createApi({ platform, services, runtime });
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
