import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { MillraceError } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import { hashToken } from '@/lib/platform/crypto';
import type { Driver } from '@/lib/runtime/driver';
import type { Telemetry } from '@/lib/telemetry';
import { sendJson } from './answer';
import { readBytes } from './body';

/** A driver for several processes, with the endpoint at which its work arrives. */
export interface Cluster {
  driver: Driver;
  path: string;
  handle(request: Request): Promise<Response>;
}

type Endpoint = (incoming: IncomingMessage, outgoing: ServerResponse) => Promise<void>;

export const LIVENESS_PATH = '/api/health/live';
const READINESS_MS = 2000;
/** A call holds a function's results so far, which are a few flags for each of its steps. */
const DELIVERY_BYTES = 1024 * 1024;

function readiness({ database }: Platform): Endpoint {
  const silence = new MillraceError('DATABASE_UNAVAILABLE', 'The database does not answer.');
  return async (_, outgoing) => {
    const answer = await Promise.race([database.sql.query('SELECT 1', []), sleep(READINESS_MS, null, { ref: false })]);
    if (!answer) throw silence;
    sendJson(outgoing, 200, { status: 'ok' });
  };
}

function scraping({ settings }: Platform, metrics: NonNullable<Telemetry['metrics']>): Endpoint {
  const expected = hashToken(`Bearer ${settings.metricsToken}`);
  return async ({ headers }, outgoing) => {
    if (hashToken(headers.authorization ?? '') !== expected)
      throw new MillraceError('UNAUTHORIZED', 'Send MILLRACE_METRICS_TOKEN as a bearer token.');
    const { contentType, text } = await metrics.render();
    outgoing.writeHead(200, { 'content-type': contentType }).end(text);
  };
}

function delivery({ handle }: Cluster): Endpoint {
  return async (incoming, outgoing) => {
    const body = await readBytes(incoming, DELIVERY_BYTES);
    const answer = await handle(
      new Request(new URL(incoming.url ?? '', 'http://localhost'), {
        method: incoming.method,
        headers: incoming.headers as Record<string, string>,
        body: body.length > 0 ? body.toString() : undefined,
      }),
    );
    outgoing.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  };
}

/** What serves the installation and no workspace, as method, path and endpoint. */
export function operatorEndpoints(platform: Platform, { metrics }: Telemetry, cluster: Cluster | undefined) {
  const endpoints: [string[], string, Endpoint][] = [[['GET'], '/api/health', readiness(platform)]];
  if (metrics) endpoints.push([['GET'], '/api/metrics', scraping(platform, metrics)]);
  if (cluster) endpoints.push([['GET', 'POST', 'PUT'], cluster.path, delivery(cluster)]);
  return endpoints;
}
