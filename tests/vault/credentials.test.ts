import { expect, it, onTestFinished } from 'vitest';
import { refusal, useApp } from '../api/suite';
import { describeOnBothDatabases, describeOnPostgresql, describeOnSqlite } from '../support/database';
import { startDovecot } from '../support/dovecot';
import { line, node } from '../support/flows';
import { startMailpit } from '../support/mailpit';
import { describeWithProgram } from '../support/programs';
import { outputOf, scenario, service } from '../support/scenario';
import { hostOf } from './provider';

const value = 'tok/0123+456789';
const calling = (url, config = {}) => line([node('call', 'http', { url, credential: 'KEY', ...config })]);
const echo = () => service(({ url, headers }) => ({ body: { url, headers } }));
const verdict = async (api, credential) => {
  await api.ok('PUT', '/credentials/KEY', credential);
  return api.ok('POST', '/credentials/KEY/test');
};

describeOnBothDatabases('a credential', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  it.each([
    [{ type: 'secret', value }, { headers: { authorization: `Bearer ${value}` } }],
    [{ type: 'bearer', value }, { headers: { authorization: `Bearer ${value}` } }],
    [{ type: 'basic', user: 'żo', password: value }, { headers: { authorization: `Basic ${btoa(`Å¼o:${value}`)}` } }],
    [
      { type: 'header', name: 'Authorization', value: `Token ${value}` },
      { headers: { authorization: `Token ${value}` } },
    ],
    [{ type: 'api-key', name: 'X-Key', value }, { headers: { 'x-key': value } }],
    [{ type: 'api-key', in: 'query', name: 'key', value }, { url: `/?q=a%20b&key=${encodeURIComponent(value)}` }],
  ])('signs a request as %j, and is masked in the answer', async (credential, sent) => {
    const [shop, { api }] = [await echo(), suite];
    const saved = await api.ok('PUT', '/credentials/KEY', { ...credential, hosts: [shop.url] });
    const run = await api.runOnce(calling(`${shop.url}/?q=a%20b`, { headers: { AUTHORIZATION: 'mine' } }));
    expect(shop.calls).toMatchObject([sent]);
    expect(JSON.stringify(outputOf(run))).toContain('[secret]');
    expect(JSON.stringify([saved, await api.steps(run), await api.ok('GET', '/credentials')])).not.toContain('456789');
  });

  it('leaves an answer whole when its password is a mere placeholder', async () => {
    const shop = await service(() => ({ body: 'Size XL' }));
    await suite.api.ok('PUT', '/credentials/KEY', { type: 'basic', user: 'me', password: 'X', hosts: [shop.url] });
    expect(outputOf(await suite.api.runOnce(calling(shop.url))).body).toBe('Size XL');
  });

  it('keeps its secret only through a change that sends it nowhere new', async () => {
    const api = await suite.app.workspace();
    const mail = { type: 'mail', smtp: { host: 'mail.example.com', port: 465 }, user: 'me', from: 'me@example.com' };
    const database = { type: 'database', engine: 'mysql', host: 'db.example.com', port: 1, database: 'a', user: 'me' };
    const key = { type: 'api-key', name: 'X-Key', hosts: ['*.example.com', 'example.org'] };
    const client = {
      ...key,
      name: undefined,
      type: 'oauth2',
      grant: 'client-credentials',
      clientId: 'me',
      tokenUrl: 'https://example.org/t',
    };
    const cases = [
      [
        key,
        'value',
        [{ hosts: ['a.example.com'] }, { hosts: ['*.b.example.com'] }],
        [{ hosts: ['*'] }, { hosts: ['*.com'] }, { hosts: ['example.org:80'] }, { in: 'query' }, { type: 'header' }],
      ],
      [
        database,
        'password',
        [{ database: 'b' }],
        [{ host: 'example.org' }, { port: 2 }, { tls: 'off' }, { ca: 'mine' }],
      ],
      [
        mail,
        'password',
        [{ from: 'Us <us@example.com>' }],
        [{ imap: mail.smtp }, { smtp: { ...mail.smtp, tls: 'off' } }],
      ],
      [client, 'clientSecret', [{ scope: 'more' }], [{ tokenUrl: 'https://example.org/u' }, { hosts: ['*'] }]],
    ];
    for (const [settings, field, harmless, redirecting] of cases) {
      for (const change of [...harmless, ...redirecting]) {
        await api.ok('PUT', '/credentials/KEY', { ...settings, [field]: value });
        const answer = await api.request('PUT', '/credentials/KEY', { ...settings, ...change });
        const expected = harmless.includes(change) ? { status: 200 } : refusal(400, 'INVALID_REQUEST', { field });
        expect(answer, JSON.stringify(change)).toMatchObject(expected);
      }
    }
  });

  it('keeps its value when its hosts narrow, and its hosts when a secret is replaced without them', async () => {
    const [shop, api] = [await echo(), await suite.app.workspace()];
    expect(await api.ok('PUT', '/credentials/KEY', { type: 'secret', value })).toMatchObject({ hosts: ['*'] });
    await api.ok('PUT', '/credentials/KEY', { type: 'secret', hosts: [shop.url] });
    await api.runOnce(calling(shop.url));
    expect(shop.calls[0].headers.authorization).toBe(`Bearer ${value}`);
    expect(await api.ok('PUT', '/credentials/KEY', { type: 'secret', value: 'new' })).toMatchObject({
      hosts: [hostOf(shop)],
    });
    const again = await api.request('PUT', '/credentials/KEY', { type: 'secret', value }, { 'if-none-match': '*' });
    expect(again).toMatchObject(refusal(409, 'NAME_TAKEN'));
  });

  it('says where it is used, and is not deleted from under a workflow unasked', async () => {
    const api = await suite.app.workspace();
    for (const name of ['KEY', 'SPARE']) await api.ok('PUT', `/credentials/${name}`, { type: 'secret', value });
    const live = await api.publish({ ...calling('https://example.com'), name: 'Live' });
    await api.ok('PUT', `/workflows/${live}`, line([], { name: 'Live', description: '${credential.SPARE}' }));
    await api.ok('POST', '/workflows', {
      ...calling('https://example.com/${credential.KEY}', { credential: '' }),
      name: 'Draft',
    });
    const model = { provider: 'openai', model: 'any', apiKey: '${credential.KEY}' };
    await api.ok('POST', '/stores', { name: 'docs', model });

    const [key, spare] = (await api.ok('GET', '/credentials?uses=true')).items;
    expect(key.uses.map(({ kind, name, nodes, live }) => [kind, name, nodes, live]).sort()).toEqual([
      ['store', 'docs', [], true],
      ['workflow', 'Draft', ['call'], false],
      ['workflow', 'Live', ['call'], true],
    ]);
    expect(spare.uses).toEqual([]);
    await api.ok('DELETE', '/credentials/SPARE');
    expect(await api.request('DELETE', '/credentials/KEY')).toMatchObject(refusal(409, 'IN_USE', { uses: key.uses }));
    await api.ok('DELETE', '/credentials/KEY?force=true');
    expect((await api.run(live)).error.code).toBe('UNKNOWN_RESOURCE');
  });

  it('stops a workflow from being published with one of the wrong type', async () => {
    const api = await suite.app.workspace();
    await api.ok('PUT', '/credentials/KEY', {
      type: 'mail',
      imap: { host: 'example.com', port: 993 },
      password: value,
    });
    for (const config of [{}, { credential: '', headers: { a: '${credential.KEY}' } }]) {
      const { id } = await api.ok('POST', '/workflows', calling('https://example.com', config));
      const { body } = await api.request('POST', `/workflows/${id}/publish`);
      expect(body.error.problems).toMatchObject([{ code: 'WRONG_CREDENTIAL_TYPE', node: 'call' }]);
    }
  });

  it('is tested on its own address', async () => {
    const shop = await service(({ headers }) =>
      headers['x-key'] === value ? {} : { status: 401, body: headers['x-key'] },
    );
    const [api, key] = [
      await suite.app.workspace(),
      { type: 'api-key', name: 'x-key', hosts: [shop.url], testUrl: shop.url },
    ];
    expect(await verdict(api, { ...key, value })).toMatchObject({ passed: true });
    const failed = { passed: false, message: `${hostOf(shop)} answered 401. "[secret]"` };
    expect(await verdict(api, { ...key, value: 'wrong-one' })).toEqual(failed);
    expect(await verdict(api, { ...key, testUrl: undefined })).toMatchObject({ passed: false });
    const astray = await api.request('PUT', '/credentials/KEY', { ...key, testUrl: 'https://example.com' });
    expect(astray).toMatchObject(refusal(400, 'INVALID_REQUEST', { field: 'testUrl' }));
  });
});

describeOnPostgresql('a database credential', (fresh) => {
  it('is tested by signing in', async () => {
    const { api, env } = await scenario(fresh);
    const { hostname: host, port, username: user, password, pathname } = new URL(env.DATABASE_URL);
    const server = { type: 'database', engine: 'postgresql', host, port: Number(port), user, password, tls: 'off' };
    expect(await verdict(api, { ...server, database: pathname.slice(1) })).toMatchObject({ passed: true });
    const failed = { passed: false, message: expect.stringContaining('"absent" does not exist') };
    expect(await verdict(api, { ...server, database: 'absent' })).toEqual(failed);
  });
});

describeWithProgram('mailpit', 'a mail credential', (program) =>
  describeOnSqlite('with SMTP', (fresh) => {
    it('is tested by signing in, and sends nothing', async () => {
      const login = { user: 'me', password: value };
      const [{ api }, mailpit] = await Promise.all([scenario(fresh), startMailpit(program, { login })]);
      onTestFinished(mailpit.stop);
      const smtp = { host: mailpit.host, port: mailpit.port, tls: 'off' };
      const mail = { type: 'mail', smtp, ...login, from: 'me@example.com' };
      expect(await verdict(api, mail)).toMatchObject({ passed: true });
      expect(await verdict(api, { ...mail, password: 'wrong' })).toMatchObject({ passed: false });
      expect(await verdict(api, { ...mail, smtp: { ...smtp, tls: 'starttls' } })).toMatchObject({ passed: false });
      expect(await mailpit.messages()).toEqual([]);
    });
  }),
);

describeWithProgram('dovecot', 'a mail credential', (program) =>
  describeOnSqlite('with IMAP', (fresh) => {
    it('is tested by signing in', async () => {
      const [{ api }, dovecot] = await Promise.all([scenario(fresh), startDovecot(program)]);
      onTestFinished(dovecot.stop);
      const { credential } = dovecot;
      expect(await verdict(api, credential)).toMatchObject({ passed: true });
      const failed = { passed: false, message: expect.stringMatching(/^IMAP: /) };
      expect(await verdict(api, { ...credential, imap: { ...credential.imap, tls: 'starttls' } })).toEqual(failed);
    });
  }),
);
