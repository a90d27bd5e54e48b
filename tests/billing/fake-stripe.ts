// As much of Stripe as billing uses, with the rules that its documentation states. Its clock is `Date`.
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { sendJson } from '../support/loopback';

const [KEY, SECRET, THIN_SECRET] = ['sk_test_fake', 'whsec_snapshot', 'whsec_thin'];
const DAY = 86_400;
const now = () => Math.floor(Date.now() / 1000);
const list = (data) => ({ object: 'list', data, has_more: false });

function nextMonth(seconds) {
  const date = new Date(seconds * 1000);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1) / 1000;
}

function insist(holds, message, code = undefined, status = 400) {
  if (!holds) throw { status, error: { type: 'invalid_request_error', message, code } };
}

export function sign(body, secret = SECRET, time = now()) {
  return `t=${time},v1=${createHmac('sha256', secret).update(`${time}.${body}`).digest('hex')}`;
}

export async function fakeStripe() {
  const kept = { meters: [], prices: [], customers: [], sessions: [], subscriptions: [], invoices: [], portals: [] };
  const [counted, thinEvents, taken] = [[], new Map(), new Map()];
  let serial = 0;
  const add = (kind, prefix, fields) => kept[kind][kept[kind].push({ id: `${prefix}_${++serial}`, ...fields }) - 1];
  const byId = (kind, id) => kept[kind].find((one) => one.id === id);
  const ofCustomer = (kind, customer) => {
    insist(byId('customers', customer), `No such customer: '${customer}'`, 'resource_missing');
    return kept[kind].filter((one) => one.customer === customer).reverse();
  };
  // Its spaces and escape would not survive being parsed and written again.
  const queue = (event, secret) =>
    fake.webhooks.push({ body: JSON.stringify({ ...event, note: 'é' }, null, 2).replace('é', '\\u00e9'), secret });
  const announce = (type, object) => queue({ id: `evt_${++serial}`, object: 'event', type, data: { object } }, SECRET);

  function reading(customer, from, to) {
    const events = counted.filter((event) => event.customer === customer && event.time >= from && event.time < to);
    const values = events.sort((a, b) => a.time - b.time).map(({ value }) => value);
    return kept.meters[0].formula === 'last' ? (values.at(-1) ?? 0) : values.reduce((sum, value) => sum + value, 0);
  }

  function takeMeterEvent({ event_name, identifier, timestamp, ...form }, key) {
    const [customer, value, time] = [form['payload[stripe_customer_id]'], form['payload[value]'], Number(timestamp)];
    insist(/^\d+$/.test(value), 'The value must be a whole number.');
    insist(time >= now() - 35 * DAY && time <= now() + 300, 'The timestamp is out of range.');
    insist(!(taken.get(identifier) > now() - DAY), `An event already exists with identifier ${identifier}.`);
    taken.set(identifier, now());
    fake.meterEvents.push({ identifier, customer, value: Number(value), time });
    const isKnown = byId('customers', customer) && kept.meters.some((meter) => meter.event_name === event_name);
    if (isKnown && !fake.discards) counted.push(fake.meterEvents.at(-1));
    else if (fake.discards !== 'silently') {
      const sample_errors = [{ error_message: 'The meter is archived.', request: { identifier: key } }];
      const reason = { error_count: 1, error_types: [{ code: 'archived_meter', error_count: 1, sample_errors }] };
      const event = { id: `evt_${++serial}`, object: 'v2.core.event', type: 'v1.billing.meter.error_report_triggered' };
      thinEvents.set(event.id, { ...event, data: { developer_message_summary: 'There is 1 invalid event', reason } });
      queue(event, THIN_SECRET);
    }
    return { identifier };
  }

  const routes = {
    'GET /v1/billing/meters': () => list(kept.meters),
    'POST /v1/billing/meters': ({ event_name, 'default_aggregation[formula]': formula }) => {
      insist(!kept.meters.some((meter) => meter.event_name === event_name), 'An active meter has this event name.');
      return add('meters', 'mtr', { event_name, formula });
    },
    'GET /v1/billing/meters/ID/event_summaries': ({ customer, start_time, end_time }) => {
      insist(start_time % 60 === 0 && end_time % 60 === 0, 'Times must be aligned with minutes.');
      return list([{ aggregated_value: reading(customer, start_time, end_time) }]);
    },
    'POST /v1/billing/meter_events': (form, _, headers) => takeMeterEvent(form, headers['idempotency-key']),
    'GET /v1/prices': (form) => list(kept.prices.filter(({ lookup_key }) => lookup_key === form['lookup_keys[0]'])),
    'POST /v1/prices': ({ lookup_key, unit_amount, ...form }) => {
      insist(byId('meters', form['recurring[meter]']) && form['recurring[usage_type]'] === 'metered', 'No such meter.');
      insist(!kept.prices.some((price) => price.lookup_key === lookup_key), 'A price already uses that lookup key.');
      return add('prices', 'price', { lookup_key, unit_amount: Number(unit_amount) });
    },
    'POST /v1/customers': (form) => add('customers', 'cus', { workspace: form['metadata[millrace_workspace]'] }),
    'GET /v1/customers/ID': (_, id) =>
      byId('customers', id) ?? insist(false, `No such customer: '${id}'`, 'resource_missing', 404),
    'GET /v1/checkout/sessions': ({ customer, status }) =>
      list(ofCustomer('sessions', customer).filter((session) => session.status === status)),
    'POST /v1/checkout/sessions': ({ customer, mode, success_url, 'line_items[0][price]': price, ...form }) => {
      insist(byId('prices', price) && !form['line_items[0][quantity]'], 'A metered price takes no quantity.');
      const anchor = ['day_of_month', 'hour', 'minute', 'second'].map(
        (part) => form[`subscription_data[billing_cycle_anchor_config][${part}]`],
      );
      insist(anchor.join() === '1,0,0,0', 'This fake knows only calendar months.');
      const url = `${fake.url}/pay/${serial + 1}`;
      return add('sessions', 'cs', { customer, mode, price, success_url, url, status: 'open' });
    },
    'POST /v1/checkout/sessions/ID/expire': (_, id) => {
      insist(byId('sessions', id)?.status === 'open', 'Only an open session can be expired.');
      return Object.assign(byId('sessions', id), { status: 'expired' });
    },
    'GET /v1/subscriptions': ({ customer, status }) =>
      list(ofCustomer('subscriptions', customer).filter((one) => status === 'all' || one.status !== 'canceled')),
    'GET /v1/invoices': ({ customer }) => list(ofCustomer('invoices', customer)),
    'GET /v1/billing_portal/configurations': () => list(kept.portals),
    'POST /v1/billing_portal/configurations': (form) =>
      add('portals', 'bpc', {
        metadata: { purpose: form['metadata[purpose]'] },
        cancels: form['features[subscription_cancel][mode]'],
      }),
    'POST /v1/billing_portal/sessions': ({ customer, configuration }) => {
      insist(byId('customers', customer) && byId('portals', configuration), 'No such customer or configuration.');
      return { url: `${fake.url}/portal/${customer}` };
    },
    'GET /v2/core/events/ID': (_, id) => thinEvents.get(id),
  };

  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url, fake.url);
    const form = Object.fromEntries(new URLSearchParams((await text(request)) || search));
    const id = /[a-z]+_\d+/.exec(pathname)?.[0];
    const name = `${request.method} ${pathname.replace(id, 'ID')}`;
    if (fake.down) return sendJson(response, { error: { type: 'api_error', message: 'Stripe is down.' } }, 503);
    try {
      insist(request.headers.authorization === `Bearer ${KEY}`, 'Invalid API Key provided', undefined, 401);
      insist(routes[name], `Unrecognized request URL (${name})`, undefined, 404);
      const answer = routes[name](form, id, request.headers);
      if (name.endsWith('meter_events') && fake.losesAnswers) {
        fake.down = true;
        response.destroy();
      } else sendJson(response, answer);
    } catch (thrown) {
      sendJson(response, { error: thrown.error ?? { message: thrown.stack } }, thrown.status ?? 500);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;

  const customerOf = (workspaceId) => kept.customers.findLast(({ workspace }) => workspace === workspaceId).id;
  const subscriptionOf = (workspaceId) => ofCustomer('subscriptions', customerOf(workspaceId))[0];
  const priceOf = ({ customer, price }, from, to) => reading(customer, from, to) * byId('prices', price).unit_amount;

  const fake = {
    url,
    kept,
    env: { STRIPE_SECRET_KEY: KEY, STRIPE_WEBHOOK_SECRET: `${SECRET},${THIN_SECRET}`, STRIPE_API_URL: url },
    /** Every event that was answered with 200, counted or not. */
    meterEvents: [],
    /** Not yet delivered. */
    webhooks: [],
    down: false,
    /** It takes a meter event, hangs up, and stays down. */
    losesAnswers: false,
    /** It answers 200 to meter events and counts none: 'loudly' with an error event, or 'silently'. */
    discards: undefined,
    stop: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),

    /** The person completes Checkout. Gives the address that they are sent back to. */
    pay(sessionUrl) {
      const session = kept.sessions.find((one) => one.url === sessionUrl);
      insist(session.status === 'open', 'The session is complete.');
      session.status = 'complete';
      const { customer, price } = session;
      const items = list([{ current_period_start: now(), current_period_end: nextMonth(now()) }]);
      const fields = { customer, price, items, status: 'active', created: now(), start_date: now(), ended_at: null };
      announce('customer.subscription.created', add('subscriptions', 'sub', fields));
      announce('checkout.session.completed', session);
      return session.success_url;
    },

    change(workspaceId, changes) {
      const ended = changes.status === 'canceled' && { ended_at: now() };
      announce('customer.subscription.updated', Object.assign(subscriptionOf(workspaceId), changes, ended));
    },

    /** What the current period's invoice would say. */
    upcoming(workspaceId) {
      const subscription = subscriptionOf(workspaceId);
      const [{ current_period_start, current_period_end }] = subscription.items.data;
      return priceOf(subscription, current_period_start, current_period_end);
    },

    /** Drafts the invoice of the period that has ended, and gives the way to finalise it. Later usage is never billed. */
    endPeriod(workspaceId) {
      const subscription = subscriptionOf(workspaceId);
      const { customer, price, items, cancel_at_period_end } = subscription;
      const [{ current_period_start: period_start, current_period_end: period_end }] = items.data;
      items.data = [{ current_period_start: period_end, current_period_end: nextMonth(period_end) }];
      if (cancel_at_period_end) Object.assign(subscription, { status: 'canceled', ended_at: period_end });
      const priced = () => {
        const amount = priceOf(subscription, period_start, period_end);
        return { total: amount, lines: list([{ amount, pricing: { price_details: { price } } }]) };
      };
      const draft = { customer, period_start, period_end, created: period_end, status: 'draft', number: null };
      const invoice = add('invoices', 'in', { ...draft, ...priced() });
      announce('invoice.created', invoice);
      return () => {
        const issued = { status: 'paid', number: `A-${serial}`, hosted_invoice_url: `${url}/invoice/${serial}` };
        announce('invoice.paid', Object.assign(invoice, issued, priced()));
        return invoice.total;
      };
    },

    /** Sends the waiting webhooks newest first, and each twice. Gives the statuses of the answers. */
    async deliver(serverUrl) {
      const statuses = [];
      for (const { body, secret } of fake.webhooks
        .splice(0)
        .reverse()
        .flatMap((one) => [one, one])) {
        const headers = { 'stripe-signature': sign(body, secret) };
        statuses.push((await fetch(`${serverUrl}/api/v1/stripe/webhook`, { method: 'POST', body, headers })).status);
      }
      return [...new Set(statuses)];
    },
  };
  return fake;
}
