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

const isUnderApi = (path = '') => path.startsWith('/api/');

/** Whatever is not for the API is for the pages. */
export const isForApi = (path = '') =>
  isUnderApi(path) ? !path.startsWith('/api/auth/') : ROOTS.has(firstSegment(path));

type App = Hono<{ Bindings: HttpBindings }>;

function listenerOf(app: App, { platform }: Dependencies): RequestListener {
  app.notFound(({ req }) => {
    throw new MillraceError(
      'NOT_FOUND',
      `There is no ${req.method} ${req.path}. /api/v1/openapi.json lists the routes.`,
    );
  });
  app.onError((error, { env }) => {
    sendError(env.outgoing, error, platform.log);
    return RESPONSE_ALREADY_SENT;
  });
  return getRequestListener(app.fetch, {
    // Next.js shares this process, and must find the real Request and Response.
    overrideGlobalObjects: false,
    // Hono would cut off a refused upload, whose sender would then see no reason. Node's own time limit still ends it.
    autoCleanupIncoming: false,
  });
}

export function createApi(
  dependencies: Dependencies,
  endpoints: ReturnType<typeof operatorEndpoints>,
): RequestListener {
  // Hono gives up its fastest router for a whole app if one path can be read as another, as /chat/widget.js can.
  const [api, root]: [App, App] = [new Hono(), new Hono()];

  for (const [methods, path, serve] of endpoints) {
    api.on(methods, path, async ({ env }) => {
      await serve(env.incoming, env.outgoing);
      return RESPONSE_ALREADY_SENT;
    });
  }

  for (const { spec, serve } of routes) {
    const path = `${spec.root ? '' : '/api/v1'}${spec.path.replace(/\{(\w+)\}/g, ':$1')}`;
    (isUnderApi(path) ? api : root).on(spec.method, path, async (context) => {
      await serve(context, dependencies);
      return RESPONSE_ALREADY_SENT;
    });
  }

  root.on('options', ['/chat/*', '/hooks/*'], ({ env }) => {
    answerPreflight(env.incoming, env.outgoing);
    return RESPONSE_ALREADY_SENT;
  });

  const [serveApi, serveRoot] = [listenerOf(api, dependencies), listenerOf(root, dependencies)];
  return (incoming, outgoing) => (isUnderApi(incoming.url) ? serveApi : serveRoot)(incoming, outgoing);
}
