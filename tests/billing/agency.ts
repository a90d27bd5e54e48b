import { onTestFinished, vi } from 'vitest';
import { planInput } from '@/lib/services/plans/schema';
import { saying } from '../api/samples';
import { startApp, until } from '../support/app';
import { node, withModel } from '../support/flows';
import { fakeStripe } from './fake-stripe';

export const PRICE = { inputUsdPerMillion: 3, outputUsdPerMillion: 15 };

export const offerOf = ({ config }) => ({
  ...config,
  kind: 'chat',
  audience: 'all',
  description: '',
  maxTokens: 4096,
  price: PRICE,
});

export const prompting = (model, prompt = 'Hello') => withModel(node('draft', 'ai-prompt', { prompt }), model);

export const OFFERED = { provider: 'offered', model: 'house' };

/** Sets the clock, which goes on from there. */
export function travel(time: string) {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  vi.setSystemTime(new Date(`${time}Z`));
}

/** An installation on 10 March 2027, with one client on a plan of these terms. */
export async function agency(fresh, terms, { withStripe = true } = {}) {
  travel('2027-03-10T12:00');
  const stripe = await fakeStripe();
  const env = { ...(await fresh()), ...(withStripe && stripe.env), MILLRACE_ALLOW_HOSTS: '127.0.0.1' };
  const app = await startApp(env);
  onTestFinished(async () => {
    await app.stop();
    await stripe.stop();
    vi.useRealTimers();
  });
  const plans = () => app.server.services.billing.plans;
  const plan = await plans().create(planInput.parse({ name: 'Standard', ...terms }));
  await plans().setDefault(plan.id);
  const api = await app.workspace('Client');
  const workflow = await api.publish(saying('Hello'));
  const sync = () => app.server.services.workspace(api.id).billing.sync();

  return {
    app,
    env,
    api,
    stripe,
    plan,
    plans,
    sync,
    reprice: (changes) => plans().update(plan.id, planInput.parse({ name: 'Standard', ...terms, ...changes })),
    tryRun: () => api.request('POST', `/workflows/${workflow}/runs?wait=25`, {}),
    async run(count) {
      for (let done = 0; done < count; done++) await api.run(workflow);
    },
    statement: (month = '2027-03') => api.ok('GET', `/billing/statement?month=${month}`),
    reconciled: async () => (await api.ok('GET', '/billing/reconciliation')).items,
    /** Also waits for the turn with Stripe that the webhooks prompt. */
    async deliver() {
      const statuses = await stripe.deliver(app.server.url);
      const busy = 'SELECT 1 FROM "BillingAccount" WHERE "dueAt" <= ? OR "holder" IS NOT NULL';
      await until(
        async () => (await app.server.platform.database.sql.query(busy, [new Date()])).length === 0,
        'Stripe',
      );
      return statuses;
    },
    async subscribe() {
      stripe.pay((await api.ok('POST', '/billing/checkout')).url);
      await sync();
    },
  };
}
