import type { RequestListener } from 'node:http';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { MillraceError } from '@/lib/errors';
import { answerPreflight } from './cross-site';
import { sendError } from './errors';
import type { operatorEndpoints } from './operator';
import type { Dependencies } from './route';
import { routes } from './routes';

const firstSegment = (path: string) => path.split(/[/?]/, 2)[1];
const ROOTS = new Set(routes.filter(({ spec }) => spec.root).map(({ spec }) => firstSegment(spec.path)));

/** Whatever is not for the API is for the pages. */
export const isForApi = (path = '') =>
  path.startsWith('/api/') ? !path.startsWith('/api/auth/') : ROOTS.has(firstSegment(path));

export function createApi(
  dependencies: Dependencies,
  endpoints: ReturnType<typeof operatorEndpoints>,
): RequestListener {
  const app = new Hono<{ Bindings: HttpBindings }>();

  for (const [methods, path, serve] of endpoints) {
    app.on(methods, path, async ({ env }) => {
      await serve(env.incoming, env.outgoing);
      return RESPONSE_ALREADY_SENT;
    });
  }

  for (const { spec, serve } of routes) {
    app.on(spec.method, `${spec.root ? '' : '/api/v1'}${spec.path.replace(/\{(\w+)\}/g, ':$1')}`, async (context) => {
      await serve(context, dependencies);
      return RESPONSE_ALREADY_SENT;
    });
  }

  app.on('options', ['/chat/*', '/hooks/*'], ({ env }) => {
    answerPreflight(env.incoming, env.outgoing);
    return RESPONSE_ALREADY_SENT;
  });

  app.notFound(({ req }) => {
    throw new MillraceError(
      'NOT_FOUND',
      `There is no ${req.method} ${req.path}. /api/v1/openapi.json lists the routes.`,
    );
  });
  app.onError((error, { env }) => {
    sendError(env.outgoing, error, dependencies.platform.log);
    return RESPONSE_ALREADY_SENT;
  });

  // Next.js shares this process, and must find the real Request and Response.
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}
