import { expect, it } from 'vitest';
import { refusal } from '../api/suite';
import { fakeEmbedder } from '../knowledge/fake-embedder';
import { addFile } from '../knowledge/ingesting';
import { until } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { addMember } from '../support/people';
import { agency, OFFERED, offerOf, prompting, travel } from './agency';
import { sign } from './fake-stripe';

describeOnBothDatabases('subscriptions', (fresh) => {
  it('makes one customer and one subscription, however many tabs ask', async () => {
    const { api, stripe } = await agency(fresh, {});
    expect(await api.request('POST', '/billing/portal')).toMatchObject(refusal(409, 'NOT_SUBSCRIBED'));
    const visits = await Promise.all([1, 2, 3].map(() => api.ok('POST', '/billing/checkout')));
    expect([new Set(visits.map(({ url }) => url)).size, stripe.kept.customers.length]).toEqual([1, 1]);

    stripe.pay(visits[0].url);
    expect(await api.request('POST', '/billing/checkout')).toMatchObject(refusal(409, 'ALREADY_SUBSCRIBED'));
    expect((await api.ok('POST', '/billing/portal')).url).toContain('/portal/cus_');
    expect(stripe.kept.portals).toMatchObject([{ cancels: 'at_period_end' }]);
  });

  it('ends in the true state when webhooks come twice and newest first', async () => {
    const { api, stripe, deliver } = await agency(fresh, {});
    const reach = (status) => until(async () => (await api.ok('GET', '/billing')).status === status, status);
    stripe.pay((await api.ok('POST', '/billing/checkout')).url);
    const stale = [...stripe.webhooks];
    expect(await deliver()).toEqual([204]);
    await reach('active');

    stripe.webhooks.push(...stale);
    for (const status of ['past_due', 'active', 'unpaid']) stripe.change(api.id, { status });
    expect(await deliver()).toEqual([204]);
    await reach('unpaid');
  });

  it('refuses a forged, altered, old or unsigned webhook, and changes nothing', async () => {
    const { app, api, stripe, subscribe } = await agency(fresh, {});
    await subscribe();
    stripe.change(api.id, { status: 'canceled' });
    const { body } = stripe.webhooks.at(-1);
    const account = () => app.server.platform.database.sql.query('SELECT * FROM "BillingAccount"', []);
    const before = await account();
    const post = (text, signature) =>
      app.as(signature ? { 'stripe-signature': signature } : {}).request('POST', '/stripe/webhook', text);

    for (const [text, signature] of [
      [body, sign(body, 'whsec_guessed')],
      [JSON.stringify(JSON.parse(body)), sign(body)],
      [body, sign(body, undefined, Math.floor(Date.now() / 1000) - 400)],
      [body, 'nonsense'],
      [body, undefined],
    ]) {
      expect(await post(text, signature)).toMatchObject(refusal(401, 'INVALID_SIGNATURE'));
    }
    expect(await post('{', sign('{'))).toMatchObject(refusal(400, 'INVALID_REQUEST'));
    const foreign = body.replace(/cus_\d+/, 'cus_other');
    expect((await post(foreign, sign(foreign))).status).toBe(204);
    expect(await account()).toEqual(before);
  });

  it('warns, stops new runs after the grace period, deletes nothing, and goes on once paid', async () => {
    const { app, api, stripe, subscribe, sync, tryRun } = await agency(fresh, { graceDays: 3 });
    const { sql } = app.server.platform.database;
    const warned = (title) =>
      until(async () => (await sql.query('SELECT 1 FROM "Alert" WHERE "title" LIKE ?', [title])).length, title);
    await warned('New runs stop on 2027-03-13 at 12:00 UTC');
    await subscribe();

    travel('2027-03-20T06:00');
    stripe.change(api.id, { status: 'past_due' });
    await sync();
    await warned('New runs stop on 2027-03-23 at 06:00 UTC');
    travel('2027-03-22T07:00');
    stripe.change(api.id, { status: 'unpaid' });
    await warned('New runs stop within a day, on 2027-03-23%');
    const { body: earlier } = await tryRun();

    travel('2027-03-23T06:01');
    expect(await tryRun()).toMatchObject(refusal(402, 'SUBSCRIPTION_LAPSED'));
    const test = await api.request('POST', `/workflows/${earlier.workflowId}/test-runs`, {});
    expect(test).toMatchObject(refusal(402, 'SUBSCRIPTION_LAPSED'));
    const store = await api.ok('POST', '/stores', { name: 'Notes', model: (await fakeEmbedder()).config });
    await addFile(api, store.id, 'a.txt', 'Hello');
    const ingestion = async () => (await api.ok('GET', `/stores/${store.id}/ingestions`)).items[0];
    await until(async () => JSON.stringify(await ingestion()).includes('subscription is paid'), 'the refusal');
    await warned('New runs have stopped');
    expect((await api.ok('GET', '/runs')).items).toMatchObject([{ id: earlier.id, status: 'succeeded' }]);

    stripe.change(api.id, { status: 'active' });
    await sync();
    expect((await tryRun()).body.status).toBe('succeeded');
  });

  it('gives no new grace period for a change of plan, and stops nobody whom the operator invoices', async () => {
    const { reprice, sync, tryRun } = await agency(fresh, { graceDays: 3 });
    await sync();
    travel('2027-03-14T00:00');
    await reprice({ baseFeeCents: 100 });
    expect(await tryRun()).toMatchObject(refusal(402, 'SUBSCRIPTION_LAPSED'));
    await reprice({ needsSubscription: false });
    expect((await tryRun()).body.status).toBe('succeeded');
  });

  it('charges no base fee for the whole days on which it is stopped', async () => {
    const { stripe, api, subscribe, sync, statement } = await agency(fresh, { baseFeeCents: 3100, graceDays: 3 });
    await sync();
    travel('2027-03-13T12:01');
    await sync();
    expect((await statement()).totalCents).toBe(400);
    travel('2027-05-29T09:00');
    await subscribe();
    expect([(await statement('2027-04')).totalCents, stripe.upcoming(api.id)]).toEqual([0, 300]);
  });

  it('gives a person one allowance of offered models and one grace period, however many workspaces they make', async () => {
    const { app, api, stripe, sync } = await agency(fresh, { graceDays: 3 });
    const owner = await addMember(api, 'owner');
    await sync();
    travel('2027-03-12T12:00');
    const found = async () =>
      app.server.services.workspace((await owner.ok('POST', '/workspaces', { name: 'More' })).id);
    const [second, third] = [await found(), await found()];
    const allowed = async ({ caps }) => (await caps.get('offered')).usd;
    expect([await allowed(second), await allowed(third)]).toEqual([5, 0]);
    expect(await third.caps.list()).toMatchObject([{ scope: 'workspace' }]);
    expect((await third.billing.describe()).stopsAt).toMatch(/^2027-03-13T12:00/);

    await second.caps.set('offered', 'offered', { usd: 5, tokens: null });
    for (const { billing } of [second, third]) {
      stripe.pay(await billing.checkout({ origin: app.server.url, email: undefined }));
      await billing.sync();
    }
    expect([await allowed(second), await allowed(third)]).toEqual([5, null]);
  });

  it('gives the whole grace period when Stripe is set up long after the plan was', async () => {
    const { app, env, api, stripe, sync, tryRun } = await agency(fresh, { graceDays: 3 }, { withStripe: false });
    await app.stop();
    travel('2027-06-01T00:00');
    Object.assign(env, stripe.env);
    await app.restart();
    await sync();
    expect((await tryRun()).body.status).toBe('succeeded');
    expect((await api.ok('GET', '/billing')).stopsAt).toMatch(/^2027-06-04/);
  });

  it("spends no more on the operator's key once lapsed, by a resume or outside a run", async () => {
    const { app, api, sync } = await agency(fresh, { graceDays: 3 });
    const model = await fakeCompletions(() => ({ status: 400 }));
    await app.server.services.offers.put('house', offerOf(model));
    await sync();
    const failed = await api.runOnce(prompting(OFFERED));
    travel('2027-03-14T00:00');
    expect(await api.request('POST', `/runs/${failed.id}/resume`)).toMatchObject(refusal(402, 'SUBSCRIPTION_LAPSED'));
    const tested = await api.request('POST', '/models/test', { model: OFFERED });
    expect(JSON.stringify(tested.body)).toContain('SUBSCRIPTION_LAPSED');
    expect(model.requests).toHaveLength(1);
  });

  it('lets a workspace subscribe anew when Stripe no longer knows its customer, as after test mode', async () => {
    const { api, stripe, subscribe, sync } = await agency(fresh, { baseFeeCents: 3100 });
    await subscribe();
    stripe.kept.customers.length = 0;
    await sync();
    expect(await api.ok('GET', '/billing')).toMatchObject({ canSubscribe: true, stopsAt: expect.any(String) });
    await subscribe();
    expect([(await api.ok('GET', '/billing')).status, stripe.upcoming(api.id)]).toEqual(['active', 2200]);
  });
});
