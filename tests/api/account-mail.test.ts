import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { describeOnSqlite } from '../support/database';
import { startMailpit } from '../support/mailpit';
import { addMember, invite, signIn, tokenIn } from '../support/people';
import { describeWithProgram } from '../support/programs';
import { refusal, useApp } from './suite';

describeWithProgram('mailpit', 'mail to people', (program) => {
  let mailpit;
  beforeAll(async () => {
    mailpit = await startMailpit(program);
  });
  afterAll(() => mailpit.stop());

  describeOnSqlite('links', (fresh) => {
    const suite = useApp(async () => ({
      ...(await fresh()),
      ...mailpit.env,
      MILLRACE_PUBLIC_URL: 'https://flows.example.com',
    }));
    const post = (path, body) => suite.app.as().request('POST', path, body);
    const linkTo = async (email) => (await mailpit.mailTo(email)).links[0];

    async function newAccount(email) {
      const account = { email, password: 'the old password' };
      await post('/join/sign-up', { ...account, name: 'Someone', ...(await invite(suite.api, 'admin')) });
      return account;
    }

    it('invites one address, shows the link to nobody else, and keeps only the newest', async () => {
      const email = 'guest@example.com';
      const send = (role) => suite.api.request('POST', '/invitations', { role, email: 'Guest@Example.com' });
      expect((await send('admin')).body).toMatchObject({ email, path: null });
      const superseded = await linkTo(email);
      await mailpit.clear();
      await send('editor');
      const link = await linkTo(email);
      expect(link).toMatch(/^https:\/\/flows\.example\.com\/join#token=/);
      expect(await post('/join/preview', tokenIn(superseded))).toMatchObject(refusal(403, 'INVALID_LINK'));

      const other = await addMember(suite.other, 'owner');
      expect(await other.request('POST', '/join', tokenIn(link))).toMatchObject(refusal(403, 'WRONG_ADDRESS'));
      const form = { name: 'Guest', password: 'long enough', ...tokenIn(link) };
      expect(await post('/join/sign-up', { ...form, email: 'else@example.com' })).toMatchObject(
        refusal(403, 'WRONG_ADDRESS'),
      );
      expect((await post('/join/sign-up', { ...form, email })).body.role).toBe('editor');
      expect(await send('viewer')).toMatchObject(refusal(409, 'ALREADY_MEMBER'));
    });

    it('resets a password once, and ends the sessions and keys of the old one', async () => {
      const account = await newAccount('forgetful@example.com');
      const session = await signIn(suite.app, account);
      const { key } = await session.ok('POST', '/keys', { name: 'Old' });
      await post('/password/forgotten', { email: account.email });
      const { token } = tokenIn(await linkTo(account.email));
      const reset = (token) => post('/password/reset', { token, password: 'the new password' });

      const extended = token.replace(/\.\d+\./, `.${Date.now() + 9e9}.`);
      for (const altered of [extended, `${token}x`, ''])
        expect(await reset(altered)).toMatchObject(refusal(403, 'INVALID_LINK'));
      expect(await reset(token)).toEqual({ status: 200, body: { email: account.email } });
      expect(await reset(token)).toMatchObject(refusal(403, 'INVALID_LINK'));
      for (const old of [session, suite.app.as({ authorization: `Bearer ${key}` })])
        expect((await old.request('GET', '/me')).status).toBe(401);
      await (await signIn(suite.app, { ...account, password: 'the new password' })).ok('GET', '/me');
    });

    it('refuses a reset link after an hour', async () => {
      const { email } = await newAccount('late@example.com');
      await post('/password/forgotten', { email });
      const link = tokenIn(await linkTo(email));
      vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 });
      onTestFinished(vi.useRealTimers);
      expect(await post('/password/reset', { ...link, password: 'the new password' })).toMatchObject(
        refusal(403, 'INVALID_LINK'),
      );
    });

    it('answers alike for an unknown address, limits both, and gives no password to an account without one', async () => {
      const { email: known } = await addMember(suite.api, 'viewer');
      for (const email of ['nobody@example.com', known]) {
        const statuses = [];
        for (let attempt = 0; attempt < 4; attempt++)
          statuses.push((await post('/password/forgotten', { email })).status);
        expect(statuses).toEqual([204, 204, 204, 429]);
      }
      expect(await linkTo(known)).toBe('https://flows.example.com/sign-in');
      expect((await mailpit.messages()).flatMap(({ to }) => to)).not.toContain('nobody@example.com');
    });
  });
});
