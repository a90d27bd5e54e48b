import type { MeterReport } from '@/generated/sqlite/client';
import { endOf, startOf } from '@/lib/months';
import { newId } from '@/lib/platform/ids';
import { HOUR_MS } from '@/lib/time';
import type { Store } from '../store';
import type { Balance } from './books';
import type { Cover } from './mirror';
import { CENTS, isFromStripe, type StripeAccount, toSeconds } from './stripe';

/** Stripe takes events in after it has answered. One that has not shown by then is taken as lost. */
const SHOWN_WITHIN_MS = 15 * 60_000;
/** The month's last seconds are kept for the reports that are made after it has ended. */
const KEPT_MS = HOUR_MS;

/** Stripe answers a repeated identifier with an error, which proves that it has the event. */
const isRepeat = ({ code, message }: { code?: string; message: string }) =>
  code === 'duplicate_meter_event' || message.includes('already exists with identifier');

/** Inside both the month and the cover, and later than the report before, which it has to replace. */
function nextTimestamp(month: string, cover: Cover, before: MeterReport | undefined): Date {
  const now = Math.min(toSeconds(Date.now()) * 1000, endOf(month) - KEPT_MS);
  const at = Math.max(now, startOf(month), cover.from, before ? before.at.getTime() + 1000 : 0);
  return new Date(Math.min(at, endOf(month) - 1000));
}

/**
 * Reports totals, never increments, to a meter that keeps the last. So a report that Stripe gets twice, however far
 * apart, bills nothing twice, and one that is lost is made good by the next.
 */
export function createOutbox(store: Store, customer: string, { client, catalogue }: StripeAccount) {
  const mark = ({ id }: MeterReport, state: string, error: string | null = null) =>
    store.write(({ meterReport }) =>
      meterReport.updateMany({ where: { id }, data: { state, error, changedAt: new Date() } }),
    );

  async function send(report: MeterReport): Promise<void> {
    const { id, cents, at } = report;
    try {
      await (await client()).billing.meterEvents.create(
        {
          event_name: CENTS,
          identifier: id,
          timestamp: toSeconds(at.getTime()),
          payload: { stripe_customer_id: customer, value: `${cents}` },
        },
        // An error event may name this key in place of the identifier. It is new each time, as Stripe replays a 500.
        { idempotencyKey: `${id}/${newId('try')}` },
      );
    } catch (error) {
      if (!isFromStripe(error) || error.type !== 'StripeInvalidRequestError') throw error;
      if (!isRepeat(error)) return void (await mark(report, 'rejected', error.message));
    }
    // An error event may have overtaken the answer.
    await store.write(({ meterReport }) =>
      meterReport.updateMany({ where: { id, state: 'pending' }, data: { state: 'sent', changedAt: new Date() } }),
    );
  }

  /** Reads the meter back, since a 200 does not mean billed. */
  async function verify(report: MeterReport, cover: Cover): Promise<void> {
    const { data } = await (await client()).billing.meters.listEventSummaries((await catalogue()).meterId, {
      customer,
      start_time: Math.floor(Math.max(startOf(report.month), cover.from) / 60_000) * 60,
      end_time: toSeconds(endOf(report.month)),
    });
    const shown = data[0]?.aggregated_value ?? 0;
    if (shown === Number(report.cents)) {
      await mark(report, 'confirmed');
      // The newest confirmed total says all that those before it said.
      const where = { month: report.month, at: { lt: report.at } };
      await store.write(({ meterReport }) => meterReport.deleteMany({ where }));
    } else if (Date.now() - report.changedAt.getTime() > SHOWN_WITHIN_MS) {
      await mark(report, 'rejected', `Stripe accepted ${report.cents} cents, but its meter reads ${shown}.`);
    }
  }

  const latest = (month: string) =>
    store.read(({ meterReport }) =>
      meterReport.findFirst({ where: { month }, orderBy: [{ at: 'desc' }, { id: 'desc' }] }),
    );

  return {
    /** Brings one month's meter to what is due. Gives whether Stripe has accepted that total. */
    async report({ month, dueCents }: Balance, cover: Cover): Promise<boolean> {
      const sent = await latest(month);
      if (sent?.state === 'sent') await verify(sent, cover);

      let report = (await latest(month)) ?? undefined;
      const isStale = !report || Number(report.cents) !== dueCents || report.at.getTime() < cover.from;
      if (!report || isStale || report.state === 'rejected') {
        const data = {
          id: newId('report'),
          workspaceId: store.workspaceId,
          month,
          cents: BigInt(dueCents),
          at: nextTimestamp(month, cover, report),
          state: 'pending',
          changedAt: new Date(),
        };
        report = await store.write(({ meterReport }) => meterReport.create({ data }));
      }
      if (report.state === 'pending') await send(report);
      return (await latest(month))?.state !== 'rejected';
    },
  };
}
