import { setTimeout as sleep } from 'node:timers/promises';
import { endOf } from '@/lib/months';
import type { Sql } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { HOUR_MS } from '@/lib/time';
import type { Statements } from '../statements';
import type { Store } from '../store';
import { balance, isLongOver, readBooks } from './books';
import { mirror } from './mirror';
import { createOutbox } from './outbox';
import { type Account, type Alerts, isLive, readAccount, warnOfStop } from './standing';
import { recordStop } from './stops';
import { type StripeAccount, unavailable } from './stripe';

const EVERY_MS = { subscribed: 5 * 60_000, otherwise: 6 * HOUR_MS, failing: 60_000 };
/** Longer than all of one turn's requests can take. A crash keeps the account for this long. */
const HOLD_MS = 3 * 60_000;
const PATIENCE = { tries: 100, pauseMs: 100 };

// The next turn is set on taking this one, so that a webhook that comes meanwhile is not overwritten.
const TAKE = `UPDATE "BillingAccount" SET "holder" = ?, "heldUntil" = ?, "dueAt" = ?,
  "neededSince" = CASE WHEN "needsSubscription" THEN COALESCE("neededSince", ?) END
  WHERE "workspaceId" = ? AND ("heldUntil" IS NULL OR "heldUntil" <= ?) AND (? OR "dueAt" <= ?) RETURNING "workspaceId"`;
const RELEASE = `UPDATE "BillingAccount" SET "holder" = NULL, "heldUntil" = NULL, "problem" = ?,
  "dueAt" = CASE WHEN "dueAt" = "heldUntil" THEN ? ELSE "dueAt" END WHERE "workspaceId" = ? AND "holder" = ?`;

export interface SyncParts {
  store: Store;
  sql: Sql;
  stripe: StripeAccount;
  statements: Statements;
  alerts: Alerts;
  changed(): void;
}

/** Keeps one workspace in step with Stripe. */
export function createSync({ store, sql, stripe, statements, alerts, changed }: SyncParts) {
  const { workspaceId } = store;

  async function priceMonths(months: Set<string>): Promise<void> {
    const done = await store.read(({ billedMonth }) => billedMonth.findMany({ where: { final: true } }));
    for (const month of months) {
      if (done.some((row) => row.month === month)) continue;
      const update = { final: isLongOver(month), statementCents: (await statements.get(month)).totalCents };
      const where = { workspaceId_month: { workspaceId, month } };
      await store.write(({ billedMonth }) =>
        billedMonth.upsert({ where, create: { workspaceId, month, ...update }, update }),
      );
    }
  }

  /** Gives whether Stripe has accepted every total that is due. */
  async function exchange(): Promise<boolean> {
    const account = await readAccount(store);
    if (!account?.customerId) return true;
    const { covers, months } = await mirror(store, account, account.customerId, stripe);
    await sql.transact([recordStop(workspaceId, await readAccount(store))]);
    await priceMonths(months);
    const books = await readBooks(store);
    const outbox = createOutbox(store, account.customerId, stripe);
    let accepted = true;
    for (const due of balance(books.months, books.invoices)) {
      const last = Math.min(Date.now(), endOf(due.month) - 1);
      const cover = covers.find(({ from, to }) => from < endOf(due.month) && last < to);
      if (cover && !due.settled && !(await outbox.report(due, cover))) accepted = false;
    }
    return accepted;
  }

  async function nextTurn(account: Account | undefined, failed: boolean): Promise<Date | null> {
    if (!account) return null;
    const warning = (await warnOfStop(account, alerts)) ?? Number.POSITIVE_INFINITY;
    const pause = EVERY_MS[failed ? 'failing' : isLive(account.status) ? 'subscribed' : 'otherwise'];
    const next = Math.min(warning, account.customerId ? Date.now() + pause : Number.POSITIVE_INFINITY);
    return Number.isFinite(next) ? new Date(next) : null;
  }

  /** Gives nothing if another has the account, or has just had the turn that was due. */
  async function tryAlone<Result>(
    work: () => Promise<Result>,
    dueOrNot: boolean,
  ): Promise<{ result: Result } | undefined> {
    const [holder, now, until] = [newId('hold'), new Date(), new Date(Date.now() + HOLD_MS)];
    const taken = await sql.mutate(TAKE, [holder, until, until, now, workspaceId, now, dueOrNot, now]);
    if (taken.length === 0) return undefined;
    let problem: string | null = null;
    try {
      return { result: await work() };
    } catch (error) {
      problem = (error as Error).message;
      throw error;
    } finally {
      changed();
      const account = await readAccount(store);
      const dueAt = await nextTurn(account, problem !== null);
      await sql.transact([
        recordStop(workspaceId, account),
        { sql: RELEASE, params: [problem, dueAt, workspaceId, holder] },
      ]);
    }
  }

  /** Does `work` while no other request or process deals with Stripe for this workspace. */
  async function alone<Result>(work: () => Promise<Result>): Promise<Result> {
    for (let tries = 0; tries < PATIENCE.tries; tries++) {
      const done = await tryAlone(work, true);
      if (done) return done.result;
      await sleep(PATIENCE.pauseMs);
    }
    throw unavailable();
  }

  return { alone, exchange, takeTurn: () => tryAlone(exchange, false) };
}
