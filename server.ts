import { dirname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { exitWith } from '@/lib/api/exit';
import { startServer } from '@/lib/api/server';

// After one burst V8 would take a run's objects for long-lived ones, and each would then keep its whole run in memory.
setFlagsFromString('--no-allocation-site-pretenuring');

// A log whose reader has gone must not end the server. Nor may Next.js hear of it: it would log that too, without end.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

// This file runs as dist/server.js.
const server = await startServer(process.env, dirname(import.meta.dirname), async (platform, settings) =>
  (await import('./inngest')).connectInngest(platform, settings),
).catch(exitWith);
const { log, settings } = server.platform;

// npm passes a signal on, so Ctrl+C arrives twice. A repeat must not cut the shutdown short.
for (const signal of ['SIGTERM', 'SIGINT']) {
  process.on(signal, () => {
    log.info({ signal }, 'Stopping once the steps in flight have finished');
    server.stop().then(() => process.exit(0), exitWith);
  });
}

void server.ousted.then((reason) => server.stop().then(() => exitWith(reason), exitWith));

log.info({ url: server.url, dataDir: settings.dataDir }, 'Millrace is ready');
if (server.setupUrl)
  console.log(`\nOpen this link to create the first account. It works once:\n\n  ${server.setupUrl}\n`);
