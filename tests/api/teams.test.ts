import { describe, expect, it } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { describeOnBothDatabases } from '../support/database';
import { addMember, invite, signIn } from '../support/people';
import { saying, startingWith } from './samples';
import { refusal, useApp } from './suite';

const FORBIDDEN = refusal(403, 'FORBIDDEN');
const SECRET = 'sk-live-4f9Xq2LmZ8pT7vB1nK3sD6hJ';
const calling = (headers) => startingWith('http', { url: 'https://api.example.com/orders', headers });

describeOnBothDatabases('teams', (fresh) => {
  const suite = useApp(fresh);

  async function team(...roles: string[]) {
    const api = await suite.app.workspace('Agency');
    const members = [];
    for (const role of roles) members.push(await addMember(api, role));
    return [api, ...members];
  }

  async function keyBy(maker, wish = {}) {
    const made = await maker.ok('POST', '/keys', { name: 'Shop', ...wish });
    return { ...made, ...suite.app.as({ authorization: `Bearer ${made.key}` }) };
  }

  /** Opens the events of a run that waits, and gives a promise of how the stream ends. */
  async function watching(api, watcher) {
    const run = await api.runOnce(startingWith('ask-person', { prompt: 'Go on?' }));
    const answer = await watcher.send('GET', `/runs/${run.id}/events`);
    expect(answer.status).toBe(200);
    return {
      run,
      end: answer.text().then(
        () => 'finished',
        () => 'cut',
      ),
    };
  }

  const change = (write) => suite.app.server.platform.database.unscoped.write(write);

  describe('workspaces', () => {
    it("get no more of the operator's models for free once a month's allowances are given out", async () => {
      const [, first, second] = await team('owner', 'owner');
      async function allowed(person) {
        const { id } = await person.ok('POST', '/workspaces', { name: 'New' });
        return (await suite.app.server.services.workspace(id).caps.get('offered')).usd;
      }
      const where = { key: 'starter allowances' };
      expect(await allowed(first)).toBe(LIMITS.starterUsdPerMonth);
      await change(({ tally }) => tally.update({ where, data: { count: LIMITS.starterAllowances } }));
      expect(await allowed(second)).toBe(0);
    });

    it('writes into the one that a request names, and into none if it could be several', async () => {
      const [first, owner] = await team('owner');
      const second = await owner.ok('POST', '/workspaces', { name: 'Bakery' });
      await (await owner.enter(second.id)).ok('POST', '/workflows', saying('Hi', 'In the second'));
      const unnamed = await owner.enter();
      expect(await unnamed.request('POST', '/workflows', saying('Hi'))).toMatchObject(refusal(400, 'INVALID_REQUEST'));

      const names = async (id) => (await unnamed.ok('GET', `/workflows?workspace=${id}`)).items.map(({ name }) => name);
      expect(await names(first.id)).toEqual(['Example: expense check']);
      expect(await names(second.id)).toEqual(['In the second', 'Example: expense check']);
      await owner.ok('PUT', '/workspace', { name: 'Studio' });
      expect((await owner.ok('GET', '/account')).workspaces.map(({ name }) => name)).toEqual(['Bakery', 'Studio']);
    });

    it('copies workflows without secrets, and points their calls at the copies', async () => {
      const [api, owner] = await team('owner');
      await api.ok('PUT', '/credentials/SHOP', { type: 'secret', value: 'in the vault' });
      await api.ok('PUT', '/variables/TONE', { type: 'prompt', value: 'Kindly' });
      const child = await api.publish(saying('${variable.TONE}', 'Child'));
      await api.ok('POST', '/workflows?folder=Sales', {
        ...startingWith('call-workflow', { workflow: child, input: {} }),
        name: 'Parent',
      });
      await api.ok('POST', '/workflows', {
        ...startingWith('ai-agent', { tools: [{ type: 'workflow', workflow: child }] }),
        name: 'Agent',
      });
      await api.ok('POST', '/workflows', { ...calling({ Authorization: `Bearer ${SECRET}` }), name: 'Orders' });

      const { id } = await owner.ok('POST', '/workspaces', { name: 'Client', copyOf: api.id, withVariables: true });
      const copy = await owner.enter(id);
      const { items } = await copy.ok('GET', '/workflows');
      const named = Object.fromEntries(items.map((item) => [item.name, item]));
      const files = JSON.stringify(await Promise.all(items.map(({ id }) => copy.ok('GET', `/workflows/${id}`))));
      expect(items.map(({ publishedVersion }) => publishedVersion)).toEqual(Array(5).fill(null));
      expect(files).not.toMatch(new RegExp(`${SECRET}|${child}`));
      expect(files).toContain(`{"type":"workflow","workflow":"${named.Child.id}"}`);
      expect(named.Parent.folder).toBe('Sales');
      expect((await copy.ok('GET', '/credentials')).items).toEqual([]);

      for (const { id } of [named.Child, named.Parent]) await copy.ok('POST', `/workflows/${id}/publish`);
      expect((await copy.run(named.Parent.id)).output).toEqual({ text: 'Kindly' });
      const bare = await owner.ok('POST', '/workspaces', { name: 'Bare', copyOf: api.id });
      expect((await (await owner.enter(bare.id)).ok('GET', '/variables')).items).toEqual([]);
    });

    it('lets only an owner make one while sign-up is closed, and copy only what they can edit', async () => {
      const [api, admin] = await team('admin');
      const [, owner] = await team('owner');
      const found = (person, more) => person.request('POST', '/workspaces', { name: 'Mine', ...more });
      expect(await found(admin)).toMatchObject(FORBIDDEN);
      expect(await found(owner, { copyOf: api.id })).toMatchObject(refusal(404, 'NOT_FOUND'));
      await owner.ok('POST', '/join', await invite(api, 'viewer'));
      expect(await found(owner, { copyOf: api.id })).toMatchObject(FORBIDDEN);
    });

    it('keeps an owner, even when two leave at once', async () => {
      const [api, ...owners] = await team('owner', 'owner');
      const answers = await Promise.all(owners.map((owner) => owner.request('POST', '/workspace/leave')));
      expect(answers.map(({ status }) => status).sort()).toEqual([204, 409]);
      const [last] = (await api.ok('GET', '/members')).items;
      expect(await api.request('PUT', `/members/${last.id}`, { role: 'admin' })).toMatchObject(
        refusal(409, 'LAST_OWNER'),
      );
      expect(await api.request('DELETE', `/members/${last.id}`)).toMatchObject(refusal(409, 'LAST_OWNER'));
    });

    it('shows a secret that was typed into a node only to those who can edit it', async () => {
      const [api, viewer, editor] = await team('viewer', 'editor');
      const id = await api.publish(calling({ 'X-Api-Key': SECRET }));
      const [version] = (await api.ok('GET', `/workflows/${id}/versions`)).items;
      for (const path of [`/workflows/${id}`, `/versions/${version.id}`]) {
        expect(JSON.stringify(await viewer.ok('GET', path))).not.toContain(SECRET);
        expect(JSON.stringify(await editor.ok('GET', path))).toContain(SECRET);
      }
    });

    it("keeps such a secret out of a run's steps too", async () => {
      const [api, viewer, editor] = await team('viewer', 'editor');
      // The address is refused before anything is sent.
      const run = await api.runOnce(startingWith('http', { url: `ftp://shop.test/${SECRET}` }));
      expect(JSON.stringify(await editor.steps(run))).toContain(SECRET);
      expect((await viewer.steps(run)).at(-1).details.url).toBe('ftp://shop.test/[secret]');
    });

    it("and out of a run's output, console, error and events, from a called workflow too", async () => {
      const [api, viewer, editor] = await team('viewer', 'editor');
      const code = `const password = '${SECRET}'; console.log(password); if ($json.fail) throw password; return password;`;
      const workflow = await api.publish(startingWith('code', { code }));
      const id = await api.publish(startingWith('call-workflow', { workflow }));
      const [succeeded, failed] = [await api.run(id), await api.run(id, { fail: true })];
      const paths = [succeeded, failed].flatMap((run) =>
        ['', '/steps', '/console', '/events'].map((part) => `/runs/${run.id}${part}`),
      );
      for (const path of [...paths, '/runs']) {
        expect(await (await editor.send('GET', path)).text(), path).toContain(SECRET);
        expect(await (await viewer.send('GET', path)).text(), path).not.toContain(SECRET);
      }
      const runner = await keyBy(api, { scopes: ['read', 'run'] });
      expect((await runner.ok('POST', `/runs/${failed.id}/cancel`)).error.message).toContain('[secret]');
    });

    it("shows a webhook's address only to those who may start runs", async () => {
      const [api, viewer, editor] = await team('viewer', 'editor');
      const id = await api.publish({
        format: 1,
        name: 'Hook',
        nodes: [
          { id: 'hook', type: 'webhook', config: { proof: 'none' } },
          { id: 'say', type: 'message', config: { text: 'Hi' } },
        ],
        edges: [{ from: 'hook', to: 'say' }],
      });
      const addressFor = async (member) => (await member.ok('GET', `/workflows/${id}/channels`)).items[0].publicId;
      expect([await addressFor(viewer), await addressFor(editor)]).toEqual(['', expect.stringMatching(/.{16}/)]);
    });
  });

  describe('granting', () => {
    it('lets nobody give, or take away, more than they hold', async () => {
      const [, admin, owner] = await team('admin', 'owner', 'owner');
      const narrow = await keyBy(admin, { scopes: ['read', 'manage'] });
      const refused = [
        admin.request('PUT', `/members/${admin.id}`, { role: 'owner' }),
        admin.request('PUT', `/members/${owner.id}`, { role: 'viewer' }),
        admin.request('DELETE', `/members/${owner.id}`),
        admin.request('POST', '/invitations', { role: 'owner' }),
        admin.request('POST', '/keys', { name: 'More', scopes: ['own'] }),
        narrow.request('POST', '/keys', { name: 'More', scopes: ['edit'] }),
        narrow.request('POST', '/invitations', { role: 'editor' }),
      ];
      expect(await Promise.all(refused)).toMatchObject(refused.map(() => FORBIDDEN));
      expect((await keyBy(narrow)).scopes).toEqual(['read', 'manage']);
    });

    it('lets nothing that a key makes outlast it', async () => {
      const [api] = await team();
      const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
      const brief = await keyBy(api, { expiresAt });
      expect(await keyBy(brief)).toMatchObject({ expiresAt });
      expect(await keyBy(brief, { expiresAt: '2099-01-01T00:00:00Z' })).toMatchObject({ expiresAt });
      expect(await brief.ok('POST', '/invitations', { role: 'viewer' })).toMatchObject({ expiresAt });
      expect(await api.request('POST', '/keys', { name: 'Late', expiresAt: '2001-01-01T00:00:00Z' })).toMatchObject(
        refusal(400, 'INVALID_REQUEST', { field: 'expiresAt' }),
      );
    });

    it('revokes with a key the keys and invitations that stem from it, and no others', async () => {
      const [api] = await team();
      const [stolen, sibling] = [await keyBy(api), await keyBy(api)];
      const grandchild = await keyBy(await keyBy(stolen));
      const link = await invite(grandchild, 'admin');
      await api.ok('DELETE', `/keys/${stolen.id}`);
      expect((await grandchild.request('GET', '/me')).status).toBe(401);
      expect(await suite.app.as().request('POST', '/join/preview', link)).toMatchObject(refusal(403, 'INVALID_LINK'));
      expect((await sibling.ok('GET', '/keys')).items).toHaveLength(2);
    });

    it('notes when a key was used, shows it only once, and refuses it when it has expired', async () => {
      const [api] = await team();
      const [used, expired] = [await keyBy(api), await keyBy(api)];
      await change(({ apiKey }) => apiKey.update({ where: { id: expired.id }, data: { expiresAt: new Date() } }));
      expect(await expired.request('GET', '/me')).toMatchObject(
        refusal(401, 'UNAUTHORIZED', { message: expect.stringContaining('expired') }),
      );
      await used.ok('GET', '/me');
      const list = async () => (await api.ok('GET', '/keys')).items.slice(0, 2);
      await expect.poll(list).toMatchObject([{ lastUsedAt: null }, { lastUsedAt: expect.any(String) }]);
      expect(JSON.stringify(await list())).not.toContain(used.key);
    });
  });

  describe('invitations', () => {
    it('lets one newcomer in by a link while sign-up is closed', async () => {
      const [api] = await team();
      const link = await invite(api, 'approver');
      const anyone = suite.app.as();
      expect(await anyone.ok('POST', '/join/preview', link)).toMatchObject({
        role: 'approver',
        workspace: { name: 'Agency' },
      });
      const people = ['one', 'two'].map((name) => ({ name, email: `${name}@example.com`, password: 'long enough' }));
      const answers = await Promise.all(
        people.map((person) => anyone.request('POST', '/join/sign-up', { ...person, ...link })),
      );
      expect(answers.map(({ status }) => status).sort()).toEqual([201, 403]);
      const winner = await signIn(suite.app, people[answers.findIndex(({ status }) => status === 201)]);
      expect((await winner.ok('GET', '/account')).workspaces).toEqual([
        { id: api.id, name: 'Agency', role: 'approver' },
      ]);
    });

    it('changes nothing for someone who is a member already', async () => {
      const [api, owner] = await team('owner');
      await owner.ok('POST', '/join', await invite(owner, 'viewer'));
      expect((await owner.ok('GET', '/me')).role).toBe('owner');
      expect((await api.ok('GET', '/invitations')).items).toHaveLength(1);
    });

    it('lapses when it is withdrawn, expires, or exceeds what its maker now holds', async () => {
      const [api, owner] = await team('owner', 'owner');
      const links = [await invite(owner, 'owner'), await invite(api, 'viewer'), await invite(api, 'viewer')];
      const [withdrawn, expired] = (await api.ok('GET', '/invitations')).items;
      await api.ok('DELETE', `/invitations/${withdrawn.id}`);
      await change(({ invitation }) =>
        invitation.update({ where: { id: expired.id }, data: { expiresAt: new Date() } }),
      );
      await api.ok('PUT', `/members/${owner.id}`, { role: 'admin' });
      const [, outsider] = await team('viewer');
      for (const link of links)
        expect(await outsider.request('POST', '/join', link)).toMatchObject(refusal(403, 'INVALID_LINK'));
      expect((await api.ok('GET', '/invitations')).items).toEqual([]);
    });

    it('says so when it cannot be mailed', async () => {
      expect(
        await suite.api.request('POST', '/invitations', { role: 'viewer', email: 'new@example.com' }),
      ).toMatchObject(refusal(409, 'MAIL_NOT_SET_UP'));
    });
  });

  describe('the end of access', () => {
    it("comes with removal, for the member's streams, their keys and the keys that those made", async () => {
      const [api, admin, viewer] = await team('admin', 'viewer');
      const key = await keyBy(admin);
      const offspring = await keyBy(key);
      const streams = [await watching(api, admin), await watching(api, offspring)];
      const bystander = await watching(api, viewer);
      await api.ok('DELETE', `/members/${admin.id}`);

      const answers = await Promise.all([admin, key, offspring].map((caller) => caller.request('GET', '/me')));
      expect(answers.map(({ status }) => status)).toEqual([403, 401, 401]);
      expect(await Promise.all(streams.map(({ end }) => end))).toEqual(['cut', 'cut']);
      await api.decide(bystander.run, 'approve');
      expect(await bystander.end).toBe('finished');
    });

    it("comes with a lower role, for the member's keys too", async () => {
      const [api, admin] = await team('admin');
      const key = await keyBy(admin);
      await key.ok('POST', '/workflows', saying('Hi'));
      await api.ok('PUT', `/members/${admin.id}`, { role: 'viewer' });
      for (const caller of [admin, key])
        expect(await caller.request('POST', '/workflows', saying('Hi'))).toMatchObject(FORBIDDEN);
      expect((await api.ok('GET', '/keys')).items[0]).toMatchObject({ scopes: ['read'], createdBy: admin.email });
    });

    it('reaches a stream when another process removes the member', async () => {
      const [api, viewer] = await team('viewer');
      const { end } = await watching(api, viewer);
      await change(({ membership }) => membership.deleteMany({ where: { userId: viewer.id } }));
      expect(await end).toBe('cut');
    });

    it('comes with a new password, and spares keys only if asked to', async () => {
      const [api] = await team();
      const account = { email: 'changer@example.com', password: 'the first password' };
      await suite.app
        .as()
        .ok('POST', '/join/sign-up', { ...account, name: 'Changer', ...(await invite(api, 'admin')) });
      const first = await signIn(suite.app, account);
      const key = await keyBy(first);
      const { end } = await watching(api, first);
      const wish = { current: account.password, password: 'the second password', revokeKeys: false };
      expect(await first.request('PUT', '/account/password', { ...wish, current: 'a guess' })).toMatchObject(
        refusal(400, 'WRONG_PASSWORD'),
      );
      await first.ok('PUT', '/account/password', wish);
      expect([(await first.request('GET', '/me')).status, await end]).toEqual([401, 'cut']);
      await key.ok('GET', '/me');

      const second = await signIn(suite.app, { ...account, password: wish.password });
      await second.ok('PUT', '/account/password', { current: wish.password, password: 'the third password' });
      expect((await key.request('GET', '/me')).status).toBe(401);
    });
  });
});
