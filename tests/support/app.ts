import { startServer } from '@/lib/api/server';
import { client, type Headers } from './client';

export { until } from './until';

/** The server, with its runtime, in this process on a free loopback port. Stop it before its database is removed. */
export async function startApp(env: Record<string, string>, connect?: Parameters<typeof startServer>[2]) {
  const start = () => startServer({ ...env, PORT: '0' }, process.cwd(), connect);
  const app = {
    /** Its `url`, `setupUrl`, `platform` and `services`. A restart replaces it. */
    server: await start(),
    as: (identity?: Headers) => client(() => app.server.url, identity),
    async workspace(name = 'Tests') {
      const { services } = app.server;
      const { id } = await services.workspaces.create(name);
      const { key } = await services.workspace(id).keys.create('Test key');
      return { id, app, apiKey: key, ...app.as({ authorization: `Bearer ${key}` }) };
    },
    stop: () => app.server.stop(),
    /** Stops gracefully, unless it has stopped already, and starts again on the same data. */
    async restart() {
      await app.stop();
      app.server = await start();
    },
  };
  return app;
}

export type App = Awaited<ReturnType<typeof startApp>>;
export type Client = Awaited<ReturnType<App['workspace']>>;
