import { expect, it } from 'vitest';
import { createServices } from '@/lib/services';
import { enterCall } from '@/lib/services/usage/ledger';
import { until } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { agency, travel } from './agency';

/** A dollar a day and a dollar a run, so March's base fee is $22. */
const TERMS = { baseFeeCents: 3100, runPriceMicros: 1e6 };

async function subscribed(fresh) {
  const world = await agency(fresh, TERMS);
  await world.subscribe();
  return { ...world, upcoming: () => world.stripe.upcoming(world.api.id) };
}

describeOnBothDatabases('reporting to Stripe', (fresh) => {
  it('invoices each month what its statement says, usage before subscribing and in the last second included', async () => {
    const { api, stripe, run, subscribe, sync, deliver, statement, reconciled } = await agency(fresh, TERMS);
    await run(2);
    travel('2027-03-12T09:00');
    await subscribe();
    await sync();
    expect(await reconciled()).toMatchObject([{ statementCents: 2400, meteredCents: 2400, state: 'agrees' }]);

    travel('2027-03-31T23:59:50');
    await run(1);
    travel('2027-04-01T00:00:05');
    await run(1);
    const finalise = stripe.endPeriod(api.id);
    expect(await deliver()).toEqual([204]);
    expect([finalise(), (await statement()).totalCents]).toEqual([2500, 2500]);

    await sync();
    expect(stripe.upcoming(api.id)).toBe((await statement('2027-04')).totalCents);
    expect(await reconciled()).toMatchObject([
      { month: '2027-04', carriedCents: 0, reportedCents: 3200 },
      { month: '2027-03', invoicedCents: 2500, state: 'invoiced' },
    ]);
    expect((await api.ok('GET', '/billing/invoices')).items).toMatchObject([
      { month: '2027-03', status: 'paid', totalCents: 2500 },
    ]);
  });

  it.each([
    ['within the day in which Stripe knows its identifier', '2027-03-10T13:00', 1],
    ['after Stripe has forgotten its identifier', '2027-03-13T12:00', 2],
  ])('bills once a report whose answer was lost, when it is sent again %s', async (_, time, copies) => {
    const { app, stripe, run, sync, upcoming, reconciled } = await subscribed(fresh);
    stripe.losesAnswers = true;
    await run(3);
    await expect(sync()).rejects.toMatchObject({ code: 'STRIPE_UNAVAILABLE' });
    expect((await app.server.services.billing.overview('2027-03')).failing[0].problem).toBe('Stripe is down.');
    const { identifier } = stripe.meterEvents.at(-1);

    await app.stop();
    travel(time);
    Object.assign(stripe, { down: false, losesAnswers: false });
    await app.restart();
    await until(async () => (await reconciled())[0].reportedCents === 2500, 'the report, with nobody asking');
    expect(stripe.meterEvents.filter((event) => event.identifier === identifier)).toHaveLength(copies);
    expect(upcoming()).toBe(2500);
  });

  it('holds no invoice back in an outage, and puts what one missed on the next', async () => {
    const { api, stripe, run, sync, deliver, upcoming, reconciled } = await subscribed(fresh);
    await deliver();
    stripe.down = true;
    await run(4);
    travel('2027-04-01T00:00:05');
    const finaliseMarch = stripe.endPeriod(api.id);
    expect(await deliver()).toEqual([204]);
    travel('2027-04-04T00:00');
    expect(finaliseMarch()).toBe(2200);

    stripe.down = false;
    await sync();
    expect(await reconciled()).toMatchObject([
      { statementCents: 3100, carriedCents: 400, reportedCents: 3500 },
      { statementCents: 2600, invoicedCents: 2200, state: 'carried' },
    ]);
    travel('2027-05-01T00:00:05');
    const finaliseApril = stripe.endPeriod(api.id);
    await deliver();
    expect([upcoming(), finaliseApril()]).toEqual([3100, 3500]);
    await sync();
    expect(upcoming()).toBe(3100);
  });

  it('follows a call that commits late with an early id, and one that is then taken back', async () => {
    const { app, api, sync, upcoming } = await subscribed(fresh);
    const { sql } = app.server.platform.database;
    const payer = { workspaceId: api.id, workflowId: null, runId: null, trigger: null, source: null };
    const charge = { inputTokens: 1, outputTokens: 1, costNanos: 1e9 };
    const call = { step: 'test', provider: 'offered', model: 'house', offered: true, charge, estimated: true };
    for (const [callId, time] of [
      ['call_z', Date.now()],
      ['call_a', Date.now() - 60_000],
    ]) {
      await sql.transact(enterCall(payer, { ...call, callId, time, durationMs: null }));
      await sync();
    }
    expect(upcoming()).toBe(2400);
    await sql.transact([{ sql: 'DELETE FROM "LedgerEntry" WHERE "id" = ?', params: ['call_z'] }]);
    await sync();
    expect(upcoming()).toBe(2300);
  });

  it('shows and repairs a report that Stripe accepted and then did not count', async () => {
    const { stripe, run, sync, deliver, upcoming, reconciled } = await subscribed(fresh);
    async function repair(cents) {
      stripe.discards = undefined;
      await sync();
      await sync();
      expect([upcoming(), (await reconciled())[0]]).toMatchObject([cents, { state: 'agrees', error: null }]);
    }

    await deliver();
    stripe.discards = 'loudly';
    await run(1);
    await sync();
    expect(await deliver()).toEqual([204]);
    expect(await reconciled()).toMatchObject([
      { state: 'rejected', error: 'The meter is archived.', meteredCents: 2200 },
    ]);
    await repair(2300);

    stripe.discards = 'silently';
    await run(1);
    await sync();
    stripe.discards = undefined;
    travel('2027-03-10T12:30');
    await sync();
    expect((await reconciled())[0].error).toBe('Stripe accepted 2400 cents, but its meter reads 2300.');
    await repair(2400);
  });

  it('sends a total once when several processes report at the same time', async () => {
    const { app, api, stripe, run } = await subscribed(fresh);
    await run(1);
    const processes = [1, 2, 3].map(() => createServices(app.server.platform));
    await Promise.all(processes.map((services) => services.workspace(api.id).billing.sync()));
    expect(stripe.meterEvents.map(({ value }) => value)).toEqual([2200, 2300]);
  });

  it('takes over from a process that died while it was reporting', async () => {
    const { app, run, upcoming } = await subscribed(fresh);
    await run(1);
    const held = new Date(Date.now() + 60_000);
    const sql = `UPDATE "BillingAccount" SET "holder" = 'dead', "heldUntil" = ?, "dueAt" = ?`;
    await app.server.platform.database.sql.transact([{ sql, params: [held, held] }]);
    travel('2027-03-10T12:02');
    await until(() => upcoming() === 2300, 'the report');
  });

  it('bills the whole month to a subscription that replaces one cancelled in it', async () => {
    const { api, stripe, run, sync, subscribe, upcoming } = await subscribed(fresh);
    await run(1);
    stripe.change(api.id, { status: 'canceled' });
    await sync();
    travel('2027-03-12T12:00');
    await subscribe();
    expect(upcoming()).toBe(2300);
  });

  it('reports the last usage of a subscription that ends with the month, and nothing after', async () => {
    const { api, stripe, run, sync, deliver } = await subscribed(fresh);
    stripe.change(api.id, { cancel_at_period_end: true });
    await sync();
    expect((await api.ok('GET', '/billing')).cancelsAt).toBe('2027-04-01T00:00:00.000Z');
    await run(1);
    travel('2027-04-01T00:00:05');
    const finalise = stripe.endPeriod(api.id);
    await deliver();
    expect([finalise(), stripe.upcoming(api.id)]).toEqual([2300, 0]);
    expect(await api.ok('GET', '/billing')).toMatchObject({ status: 'canceled', stopsAt: '2027-04-08T00:00:00.000Z' });
  });
});
