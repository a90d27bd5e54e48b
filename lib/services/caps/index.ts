import { type Bound, NANOS_PER_DOLLAR, type Reservation } from '@/lib/engine/spending';
import type { Platform } from '@/lib/platform';
import type { createAlerts } from '../alerts';
import type { Trigger } from '../runs/schema';
import type { Store } from '../store';
import type { Payer } from '../usage/ledger';
import { nameOf, namesIn } from '../usage/names';
import { type Applicant, createAdmission } from './admission';
import { readBalance, scopesOf } from './books';
import { bearingOn, type Cap, capReached, defaultCap, PUBLIC_TRIGGERS, periodOf } from './cap';
import type { CapAmounts, CapKind, CapView } from './schema';
import { createWarnings, shareUsed } from './warnings';

const SET = `INSERT INTO "Cap" ("workspaceId", "scope", "kind", "nanos", "tokens", "changedAt") VALUES (?, ?, ?, ?, ?, ?)
  ON CONFLICT ("workspaceId", "scope") DO UPDATE SET "nanos" = "excluded"."nanos", "tokens" = "excluded"."tokens",
  "changedAt" = "excluded"."changedAt"`;
const LATEST_STOP = `SELECT 1 FROM "CapStop" WHERE "workspaceId" = ? AND "scope" = ? AND "createdAt" > ?
  AND "reached" = TRUE LIMIT 1`;

const isOn = ({ nanos, tokens }: Cap) => nanos !== null || tokens !== null;

export function createCaps(
  store: Store,
  { database: { sql }, log }: Platform,
  alerts: ReturnType<typeof createAlerts>,
) {
  const { workspaceId } = store;
  const stored = store.recent('caps', {
    async load() {
      const caps = await store.select<Cap>('Cap', '"kind", "scope", "nanos", "tokens", "changedAt"');
      return new Map(caps.map((cap) => [cap.scope, cap]));
    },
  });
  const balanceOf = (cap: Cap) => readBalance(sql, workspaceId, cap);
  const warnings = createWarnings(store, alerts, balanceOf, log);
  const admit = createAdmission(balanceOf, warnings.reached);

  async function capsIn(scopes: string[], { trigger, source }: Pick<Payer, 'trigger' | 'source'>): Promise<Cap[]> {
    const caps = await stored.get('');
    const channel = PUBLIC_TRIGGERS.includes(trigger) ? source : null;
    return scopes.flatMap((scope) => caps.get(scope) ?? (scope === channel ? defaultCap(scope) : [])).filter(isOn);
  }

  async function standingOf(cap: Cap) {
    const since = new Date(Math.max(periodOf(cap, Date.now()).start, cap.changedAt));
    const [{ spent }, stops] = await Promise.all([
      balanceOf(cap),
      sql.query(LATEST_STOP, [workspaceId, cap.scope, since]),
    ]);
    return { spent, reached: stops.length > 0 || shareUsed(cap, spent) >= 1 };
  }

  async function viewOf(cap: Cap, names: Map<string, string>): Promise<CapView> {
    const { kind, scope, nanos, tokens } = cap;
    const { spent, reached } = await standingOf(cap);
    const [stops] = await store.select<{ count: number }>('CapStop', 'COUNT(*) AS "count"', '"scope" = ?', [scope]);
    return {
      ...{ kind, scope, name: nameOf(scope, names), usd: nanos === null ? null : nanos / NANOS_PER_DOLLAR, tokens },
      used: { usd: spent.nanos / NANOS_PER_DOLLAR, tokens: spent.tokens },
      reached: reached && isOn(cap),
      resetsAt: new Date(periodOf(cap, Date.now()).end).toISOString(),
      stoppedRuns: stops?.count ?? 0,
    };
  }

  /** `scope` is the id of the workflow, key or channel. A public channel that has no cap of its own has the default. */
  async function get(kind: CapKind, scope: string = kind): Promise<CapView> {
    stored.forget('');
    const unset = kind === 'channel' ? defaultCap(scope) : { kind, scope, nanos: null, tokens: null, changedAt: 0 };
    return viewOf((await stored.get('')).get(scope) ?? unset, await namesIn(store));
  }

  return {
    get,

    /** With both amounts null, the cap is off. The caller has checked that `scope` is this workspace's, and of this kind. */
    async set(kind: CapKind, scope: string, { usd, tokens }: CapAmounts): Promise<CapView> {
      const nanos = usd === null ? null : Math.round(usd * NANOS_PER_DOLLAR);
      await sql.transact([{ sql: SET, params: [workspaceId, scope, kind, nanos, tokens, new Date()] }]);
      stored.forget('');
      warnings.review([{ kind, scope, nanos, tokens, changedAt: Date.now() }]);
      return get(kind, scope);
    },

    /** For a channel to call before it starts a run. Throws CAP_REACHED, with the time until the cap begins anew. */
    async checkChannel(channelId: string, trigger: Trigger): Promise<void> {
      const [cap] = await capsIn([channelId], { trigger, source: channelId });
      if (!cap || !(await standingOf(cap)).reached) return;
      const now = Date.now();
      throw capReached(cap, 'is reached', periodOf(cap, now).end - now);
    },

    /** Has `reserve` make the reservation once the call fits every cap that bears on it. Throws a CapRefusal if it cannot. */
    async admit(
      payer: Payer,
      call: Bound & { callees?: string[] | undefined },
      { check, reserve }: Pick<Applicant, 'check' | 'reserve'>,
    ): Promise<Reservation> {
      const scopes = scopesOf(payer, call);
      async function caps(fresh: boolean): Promise<Cap[]> {
        if (fresh) stored.forget('');
        return (await capsIn(scopes, payer)).flatMap((cap) => bearingOn(call, cap) ?? []);
      }
      const bearing = await caps(false).catch(() => caps(true));
      return bearing.length === 0 ? reserve(call, []) : admit({ bound: call, caps, check, reserve }, bearing);
    },

    /** Raises the alerts that are due, once a call under a cap is settled on disk. */
    settled(payer: Payer, scopes: string[]): void {
      capsIn(scopes, payer).then(warnings.review, warnings.failed);
    },
  };
}

export type Caps = ReturnType<typeof createCaps>;
