import { expect, it, onTestFinished } from 'vitest';
import { openPlatform } from '@/lib/platform';
import { Secrets } from '@/lib/platform/secrets';
import { createServices } from '@/lib/services';
import { refusal, useApp } from '../api/suite';
import { until } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { line, node } from '../support/flows';
import { serve } from '../support/loopback';
import { errorOf, latch, outputOf, service } from '../support/scenario';
import { hostOf, provider } from './provider';

const redirectUri = 'http://127.0.0.1/credentials/connected';
const calling = ({ url }, config = {}) => line([node('call', 'http', { url, credential: 'SHOP', ...config })]);
const refreshes = ({ grants }) => grants.filter(({ grant_type }) => grant_type === 'refresh_token');

async function consent(api) {
  const { url } = await api.ok('POST', '/credentials/SHOP/sign-in', { redirectUri });
  const back = new URL((await fetch(url, { redirect: 'manual' })).headers.get('location'));
  return { asked: new URL(url), answer: { ...Object.fromEntries(back.searchParams), redirectUri } };
}

describeOnBothDatabases('an OAuth2 credential', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  async function connected(shop, changes = {}) {
    const api = await suite.app.workspace();
    await api.ok('PUT', '/credentials/SHOP', { ...shop.credential, ...changes });
    await api.ok('POST', '/credentials/SHOP/connection', (await consent(api)).answer);
    return api;
  }

  it('is connected once, by the person who began, with PKCE, and shows no token', async () => {
    const [shop, api] = [await provider(), await suite.app.workspace()];
    expect(await api.ok('PUT', '/credentials/SHOP', shop.credential)).toMatchObject({ connected: false });
    const id = await api.publish(calling(shop.api));
    expect(errorOf(await api.run(id)).code).toBe('NOT_CONNECTED');

    const { asked, answer } = await consent(api);
    expect(Object.fromEntries(asked.searchParams)).toMatchObject({ prompt: 'consent', code_challenge_method: 'S256' });
    const { key } = await suite.app.server.services.workspace(api.id).keys.create('Another key');
    const finish = (caller, body) => caller.request('POST', '/credentials/SHOP/connection', body);
    const refused = refusal(422, 'OAUTH_FAILED');
    expect(await finish(suite.app.as({ authorization: `Bearer ${key}` }), answer)).toMatchObject(refused);
    expect(await finish(api, { ...answer, state: `${answer.state}x` })).toMatchObject(refused);
    expect((await finish(api, answer)).status).toBe(204);
    expect(await finish(api, answer)).toMatchObject(refused);
    expect(shop.grants).toMatchObject([{ code_verifier: expect.any(String), client_secret: 'client secret+1' }]);

    expect(outputOf(await api.run(id)).body).toEqual({ authorization: 'Bearer [secret]' });
    const listed = await api.ok('GET', '/credentials');
    expect(listed.items).toMatchObject([{ connected: true }]);
    const rows = await suite.app.server.platform.database.sql.query('SELECT * FROM "Credential"', []);
    for (const secret of [...shop.refresh, 'client secret'])
      expect(JSON.stringify([listed, rows])).not.toContain(secret);
  });

  it('sends no code to a token endpoint that was changed during the sign-in', async () => {
    const [shop, other, api] = [await provider(), await service(), await suite.app.workspace()];
    await api.ok('PUT', '/credentials/SHOP', shop.credential);
    const { answer } = await consent(api);
    await api.ok('PUT', '/credentials/SHOP', { ...shop.credential, tokenUrl: other.url });
    expect((await api.request('POST', '/credentials/SHOP/connection', answer)).status).toBe(422);
    expect(other.calls).toEqual([]);
  });

  it('is renewed once for many steps in several processes, and keeps each rotated token', async () => {
    const shop = await provider();
    shop.expiresIn = 0.001;
    const api = await connected(shop);
    shop.expiresIn = 3600;
    const id = await api.publish(calling(shop.api));
    // With its own connections and memory, it shares nothing with the server but the database.
    const platform = await openPlatform(suite.env);
    onTestFinished(() => platform.close());
    const { vault, outbound } = createServices(platform).workspace(api.id);
    async function elsewhere() {
      const request = { url: shop.api.url, timeoutMs: 20_000 };
      const { status, body } = await vault.usedBy({ outbound, secrets: new Secrets() }).request('SHOP', request);
      body.resume();
      return status;
    }
    const here = async () => outputOf(await api.run(id)).status;
    const crowd = () => Promise.all(Array.from({ length: 20 }, (_, n) => (n % 2 ? here() : elsewhere())));

    expect(await crowd()).toEqual(Array(20).fill(200));
    expect(refreshes(shop)).toHaveLength(1);
    shop.access.clear();
    expect(await crowd()).toEqual(Array(20).fill(200));
    expect(refreshes(shop)).toHaveLength(2);
  });

  it('keeps a rotated token although the run is cancelled and the credential edited meanwhile', async () => {
    const [shop, release] = [await provider(), latch()];
    const slow = await serve(async ({ text, headers }, response) => {
      const answer = await fetch(`${shop.url}/token`, {
        method: 'POST',
        body: text,
        headers: { 'content-type': headers['content-type'] },
      });
      if (refreshes(shop).length === 1) await release;
      response.writeHead(answer.status).end(await answer.text());
    });
    const api = await connected(shop, { tokenUrl: slow.url });
    const id = await api.publish(calling(shop.api));
    shop.access.clear();
    const run = await api.begin(id);
    await until(() => refreshes(shop).length === 1, 'the renewal');
    await api.ok('POST', `/runs/${run.id}/cancel`);
    const edit = { ...shop.credential, tokenUrl: slow.url, clientSecret: undefined, testUrl: shop.api.url };
    await api.ok('PUT', '/credentials/SHOP', edit);
    release.open();
    expect(outputOf(await api.run(id)).status).toBe(200);
    expect(await api.ok('POST', '/credentials/SHOP/test')).toMatchObject({ passed: true });
    expect(refreshes(shop)).toHaveLength(2);
  });

  it('takes over from a process that died with the right to renew', async () => {
    const shop = await provider();
    const api = await connected(shop);
    const lease = 'UPDATE "Credential" SET "renewingUntil" = ? WHERE "workspaceId" = ?';
    await suite.app.server.platform.database.sql.transact([
      { sql: lease, params: [new Date(Date.now() + 200), api.id] },
    ]);
    expect(await api.ok('POST', '/credentials/SHOP/test')).toMatchObject({ passed: true });
  });

  it('fails a write plainly when the grant is withdrawn, and loses its tokens when its hosts widen', async () => {
    const shop = await provider();
    const api = await connected(shop);
    shop.access.clear();
    shop.refresh.clear();
    expect(errorOf(await api.runOnce(calling(shop.api, { method: 'POST' })))).toMatchObject({
      code: 'OAUTH_FAILED',
      message: expect.stringContaining('(invalid_grant). Connect it again'),
    });
    const widened = { ...shop.credential, hosts: [hostOf(shop.api), 'example.com'] };
    expect(await api.ok('PUT', '/credentials/SHOP', widened)).toMatchObject({ connected: false });
  });

  it('gets a token by client credentials, for a field or a template', async () => {
    const [shop, api] = [await provider(), await suite.app.workspace()];
    await api.ok('PUT', '/credentials/SHOP', { ...shop.credential, grant: 'client-credentials', clientAuth: 'basic' });
    const inTemplate = { credential: undefined, headers: { authorization: 'Bearer ${credential.SHOP}' } };
    for (const config of [inTemplate, {}])
      expect(outputOf(await api.runOnce(calling(shop.api, config))).body).toEqual({ authorization: 'Bearer [secret]' });
    const authorization = `Basic ${btoa('millrace:client+secret%2B1')}`;
    expect(shop.grants).toEqual([{ grant_type: 'client_credentials', scope: 'read write', authorization }]);
  });
});
