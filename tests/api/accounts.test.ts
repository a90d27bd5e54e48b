import { expect, it, onTestFinished, vi } from 'vitest';
import { createAttempts } from '@/lib/services/accounts/attempts';
import { startApp } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { signIn as signInto } from '../support/people';
import { refusal } from './suite';

const operator = { name: 'Operator', email: 'Operator@Example.com', password: 'correct horse' };
const colleague = { name: 'Colleague', email: 'colleague@example.com', password: 'battery staple' };

describeOnBothDatabases('accounts', (fresh) => {
  async function install(settings = {}) {
    const app = await startApp({ ...(await fresh()), ...settings });
    onTestFinished(app.stop);
    const token = app.server.setupUrl.split('#token=')[1];
    const { platform, services } = app.server;
    const anyone = app.as();

    const signIn = (account) => signInto(app, account);
    const setUp = (account = operator) => anyone.request('POST', '/setup', { ...account, token });
    return { app, anyone, setUp, signIn, ...services, database: platform.database };
  }

  it("refuses a copy of a signed-out cookie, also after a restart, and keeps the person's other sessions", async () => {
    const { app, anyone, setUp, signIn } = await install();
    await setUp();
    const [here, elsewhere] = [await signIn(operator), await signIn(operator)];
    const statuses = () => Promise.all([here, elsewhere].map(async (one) => (await one.request('GET', '/me')).status));
    const fromAnotherSite = await here.request('POST', '/sign-out', undefined, { 'sec-fetch-site': 'cross-site' });
    expect(fromAnotherSite).toMatchObject(refusal(403, 'CROSS_SITE_REQUEST'));
    expect(await statuses()).toEqual([200, 200]);

    for (const one of [here, here, anyone]) await one.ok('POST', '/sign-out');
    expect(await statuses()).toEqual([401, 200]);
    await app.restart();
    expect(await statuses()).toEqual([401, 200]);
  });

  it('ends a session after 30 days, however often its cookie is renewed', async () => {
    const { setUp, accounts } = await install();
    await setUp();
    const { id } = await accounts.verify(operator);
    expect(await accounts.session(id)).toBeDefined();
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 30 * 86_400_000 });
    const late = accounts.session(id);
    vi.useRealTimers();
    expect(await late).toBeUndefined();
  });

  it('makes one operator, with the printed link alone', async () => {
    const { app, anyone, setUp, workspaces } = await install();
    expect(await anyone.ok('GET', '/instance')).toMatchObject({ needsSetup: true, signUpOpen: false });
    expect(await anyone.request('POST', '/setup', { ...operator, token: 'guess' })).toMatchObject(
      refusal(403, 'INVALID_SETUP_TOKEN'),
    );

    const answers = await Promise.all([1, 2, 3].map((n) => setUp({ ...operator, email: `${n}@example.com` })));
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
    expect(await workspaces.list()).toHaveLength(1);
    await app.restart();
    expect(app.server.setupUrl).toBeUndefined();
  });

  it('keeps sign-up closed until the signed-in operator opens it', async () => {
    const { app, anyone, setUp, signIn } = await install();
    await setUp();
    const signUp = (account: object) => anyone.request('POST', '/sign-up', account);
    const open = { signUpOpen: true };
    expect(await signUp(colleague)).toMatchObject(refusal(403, 'SIGN_UP_CLOSED'));
    expect(await (await app.workspace()).request('PUT', '/instance', open)).toMatchObject(refusal(403, 'FORBIDDEN'));

    const first = await signIn(operator);
    await first.ok('PUT', '/instance', open);
    expect(await signUp({ ...colleague, email: 'OPERATOR@example.com' })).toMatchObject(refusal(409, 'EMAIL_TAKEN'));
    expect(await signUp({ ...colleague, password: 'short' })).toMatchObject(
      refusal(400, 'INVALID_REQUEST', { field: 'password' }),
    );
    const { body } = await signUp(colleague);
    const second = await signIn(colleague);
    expect(await second.ok('GET', '/me')).toEqual({ ...body, emailConfirmed: false });
    expect(body.workspace.id).not.toBe((await first.ok('GET', '/me')).workspace.id);
    expect(await second.request('PUT', '/instance', open)).toMatchObject(refusal(403, 'FORBIDDEN'));
  });

  it('limits guesses at a password, whether or not the address is known', async () => {
    const { setUp, accounts } = await install();
    await setUp();
    expect(await accounts.verify({ ...operator, email: ' OPERATOR@example.COM' })).toMatchObject({
      email: 'operator@example.com',
    });
    for (const { email } of [operator, colleague]) {
      const guesses = await Promise.allSettled(
        Array.from({ length: 12 }, () => accounts.verify({ email, password: 'guess' })),
      );
      const outcomes = guesses.map((guess) => guess.value ?? guess.reason?.code ?? 'wrong');
      expect(outcomes.sort()).toEqual([...Array(2).fill('TOO_MANY_ATTEMPTS'), ...Array(10).fill('wrong')]);
    }
  });

  it("refuses a client that has used its share of attempts, and keeps the others' for them", async () => {
    const { setUp, accounts, database } = await install();
    await setUp();
    const attempts = createAttempts(database.sql);
    for (let n = 0; n < 60; n++) await attempts.count('password', `${n}@example.com`, '203.0.113.7');
    await accounts.setSignUpOpen(true);
    const tooMany = { code: 'TOO_MANY_ATTEMPTS' };
    await expect(accounts.verify(operator, '203.0.113.7')).rejects.toMatchObject(tooMany);
    await expect(accounts.signUp(colleague, '203.0.113.7')).rejects.toMatchObject(tooMany);
    expect(await accounts.verify(operator, '203.0.113.8')).toMatchObject({ name: 'Operator' });
  });

  it("takes a cookie only from Millrace's own pages", async () => {
    const { app, setUp, signIn } = await install({ MILLRACE_PUBLIC_URL: 'https://flows.example.com' });
    await setUp();
    const person = await signIn(operator);
    const statusWith = async (headers) => (await person.request('POST', '/keys', { name: 'Key' }, headers)).status;
    expect(await statusWith({ 'sec-fetch-site': 'same-origin' })).toBe(201);
    expect(await statusWith({ origin: 'https://flows.example.com' })).toBe(201);
    expect(await statusWith({ origin: app.server.url })).toBe(201);
    expect(await statusWith({ 'sec-fetch-site': 'cross-site' })).toBe(403);
    expect(await statusWith({ 'sec-fetch-site': 'same-site' })).toBe(403);
    expect(await statusWith({ origin: 'https://elsewhere.example.com' })).toBe(403);
    expect(await statusWith({ origin: 'null' })).toBe(403);
  });

  it('ends access to a workspace with its membership', async () => {
    const { setUp, signIn, database } = await install();
    await setUp();
    const person = await signIn(operator);
    await person.ok('GET', '/me');
    await database.unscoped.write(({ membership }) => membership.deleteMany());
    expect(await person.request('GET', '/me')).toMatchObject(refusal(403, 'NOT_A_MEMBER'));
  });
});
