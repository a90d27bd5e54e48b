import { expect, it } from 'vitest';
import { planInput } from '@/lib/services/plans/schema';
import { enterCall } from '@/lib/services/usage/ledger';
import { refusal } from '../api/suite';
import { describeOnBothDatabases } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { agency, OFFERED, offerOf, prompting, travel } from './agency';

const withoutStripe = { withStripe: false };

describeOnBothDatabases('statements, without Stripe', (fresh) => {
  it("bills calls on the operator's key at the operator's price, and no others", async () => {
    const { app, api, statement } = await agency(fresh, { markupBasisPoints: 2000 }, withoutStripe);
    const model = await fakeCompletions(() => ({ usage: { prompt_tokens: 1_000_000, completion_tokens: 1000 } }));
    await app.server.services.offers.put('house', offerOf(model));
    const price = { inputUsdPerMillion: 0, outputUsdPerMillion: 0 };
    const billed = await api.runOnce(prompting({ ...OFFERED, price }));
    await api.runOnce(prompting({ ...model.config, price: { ...price, inputUsdPerMillion: 500 } }));

    expect(model.requests).toHaveLength(2);
    expect(await statement()).toMatchObject({ runs: 2, calls: 1, modelNanos: 3_015_000_000, totalCents: 362 });
    expect((await api.ok('GET', '/billing/calls')).items).toMatchObject([
      { runId: billed.id, step: 'draft', model: 'house', costNanos: 3_015_000_000 },
    ]);
  });

  it("bills a test's calls to the operator's models, and not the test as a run", async () => {
    const { app, api, run, reprice, statement } = await agency(fresh, { runPriceMicros: 1e6 }, withoutStripe);
    await app.server.services.offers.put('house', offerOf(await fakeCompletions()));
    await api.ok('POST', `/workflows/${await api.publish(prompting(OFFERED))}/test-runs?wait=25`, {});
    await reprice({ runPriceMicros: 2e6 });
    await run(1);
    await expect.poll(statement).toMatchObject({ runs: 1, calls: 1, totalCents: 200 });
  });

  it('keeps the price of the past when a plan is edited, changed or deleted', async () => {
    const terms = { baseFeeCents: 3100, includedRuns: 1, runPriceMicros: 1e6 };
    const { api, plan, plans, run, reprice, statement } = await agency(fresh, terms, withoutStripe);
    await run(3);
    await reprice({ runPriceMicros: 5e6 });
    await run(1);
    // From 10 March, 22 days at a dollar. Two runs at one dollar, and one at five.
    expect((await statement()).totalCents).toBe(2200 + 200 + 500);

    travel('2027-04-11T08:00');
    const march = await statement();
    await run(2);
    await expect(plans().remove(plan.id)).rejects.toMatchObject({ code: 'PLAN_IN_USE' });
    await plans().assign(api.id, (await plans().create(planInput.parse({ name: 'Large', baseFeeCents: 30_000 }))).id);
    await plans().setDefault(null);
    await plans().remove(plan.id);
    await run(4);

    expect(await statement()).toEqual(march);
    const april = await statement('2027-04');
    expect(april.periods.map((period) => period.plan)).toEqual(['Standard', 'Large']);
    expect(april).toMatchObject({ runs: 6, open: true, totalCents: 1033 + 500 + 20_000 });
    expect((await api.ok('GET', '/billing/statements')).items).toMatchObject([
      { month: '2027-04', totalCents: april.totalCents },
      { month: '2027-03', totalCents: 2900, open: false },
    ]);
  });

  it('lists each call once, in pages and as CSV, whatever the order of their ids and times', async () => {
    const { app, api, statement } = await agency(fresh, { name: '=SUM(A1)' }, withoutStripe);
    const payer = { workspaceId: api.id, workflowId: null, runId: null, trigger: null, source: null };
    const [first, last] = [Date.UTC(2027, 2), Date.UTC(2027, 3) - 1];
    const times = [last, first, last + 1, last, first - 1, first, last];
    const charge = { inputTokens: 1, outputTokens: 1, costNanos: 10_000_001 };
    const call = { step: 'test', provider: 'offered', model: 'house', offered: true, charge, estimated: false };
    await app.server.platform.database.sql.transact(
      times.flatMap((time, index) => enterCall(payer, { ...call, callId: `call_${index}`, time, durationMs: 1 })),
    );

    const ids = [];
    for (let before = ''; before !== null; ) {
      const page = await api.ok('GET', `/billing/calls?month=2027-03&limit=2${before && `&before=${before}`}`);
      ids.push(...page.items.map(({ id }) => id));
      before = page.next;
    }
    expect(ids).toEqual(['call_6', 'call_3', 'call_0', 'call_5', 'call_1']);
    expect(await statement()).toMatchObject({ calls: 5, totalCents: 5 });

    const lines = async (name) => (await (await api.send('GET', `/billing/${name}.csv`)).text()).trim().split('\r\n');
    expect((await lines('calls')).slice(1).map((line) => line.split(',')[0])).toEqual(ids);
    expect((await lines('statement')).slice(-2)).toEqual([
      expect.stringContaining(",'=SUM(A1),Model calls,3,0.030000003"),
      ',,,"Total, rounded to cents",,0.05',
    ]);
    expect(await (await app.workspace()).ok('GET', '/billing/calls')).toEqual({ items: [], next: null });
  });

  it('stops no run, and says clearly what it cannot do', async () => {
    const { api, tryRun } = await agency(fresh, { graceDays: 0 }, withoutStripe);
    expect((await tryRun()).body.status).toBe('succeeded');
    expect(await api.ok('GET', '/billing')).toMatchObject({ canSubscribe: false, stopsAt: null });
    for (const path of ['/billing/checkout', '/billing/portal', '/stripe/webhook'])
      expect(await api.request('POST', path)).toMatchObject(refusal(409, 'STRIPE_NOT_SET_UP'));
    expect(await api.request('GET', '/billing/statement?month=2027-13')).toMatchObject(refusal(400, 'INVALID_REQUEST'));
    expect(await api.request('GET', '/billing/statement?month=2027-04')).toMatchObject(refusal(404, 'NOT_FOUND'));
  });
});
