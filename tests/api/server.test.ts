import { once } from 'node:events';
import { request } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { startServer } from '@/lib/api/server';
import { startApp } from '../support/app';
import { describeOnBothDatabases } from '../support/database';

describeOnBothDatabases('the server', (fresh) => {
  async function running() {
    const env = await fresh();
    const app = await startApp(env);
    onTestFinished(app.stop);
    return { env, app };
  }

  it('refuses a second server on its data', async () => {
    const { env } = await running();
    await expect(startApp(env)).rejects.toMatchObject({ code: 'ALREADY_RUNNING' });
  });

  it('names a port that is in use, and lets go of its lock', async () => {
    const { app } = await running();
    const env = await fresh();
    const PORT = new URL(app.server.url).port;
    await expect(startServer({ ...env, PORT }, '.')).rejects.toThrow(`Port ${PORT} on 127.0.0.1 is in use`);
    await (await startApp(env)).stop();
  });

  it('finishes a request under way when it stops, and takes no other', async () => {
    const { app } = await running();
    const api = await app.workspace();
    const health = `${app.server.url}/api/health`;
    expect((await fetch(health)).status).toBe(200);

    const headers = { authorization: `Bearer ${api.apiKey}`, expect: '100-continue' };
    const slow = request(`${app.server.url}/api/v1/variables/LATE`, { method: 'PUT', headers });
    await once(slow, 'continue');
    const stopped = app.stop();
    expect(
      await fetch(health).then(
        ({ ok }) => ok,
        () => false,
      ),
    ).toBe(false);
    slow.end(JSON.stringify({ type: 'text', value: 'kept' }));
    const [answer] = await once(slow, 'response');
    expect(answer.resume().statusCode).toBe(200);
    await stopped;

    await app.restart();
    expect((await api.ok('GET', '/variables')).items).toMatchObject([{ value: 'kept' }]);
  });
});
