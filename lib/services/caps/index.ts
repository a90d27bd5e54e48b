import { type Bound, NANOS_PER_DOLLAR, type Reservation } from '@/lib/engine/spending';
import { notFound } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import type { createAlerts } from '../alerts';
import type { Trigger } from '../runs/schema';
import type { Store } from '../store';
import type { Payer } from '../usage/ledger';
import { namesIn } from '../usage/names';
import { type Applicant, createAdmission } from './admission';
import { createBalances } from './balances';
import { readBalance, scopesOf } from './books';
import { bearingOn, type Cap, capReached, defaultCap, isOn, noCap, PUBLIC_TRIGGERS, periodOf } from './cap';
import { CAP_KINDS, type CapAmounts, type CapKind, type CapView } from './schema';
import { createStopped } from './stopped';
import { standingOf, viewOf } from './views';
import { createWarnings } from './warnings';

const SET = `INSERT INTO "Cap" ("workspaceId", "scope", "kind", "nanos", "tokens", "changedAt") VALUES (?, ?, ?, ?, ?, ?)
  ON CONFLICT ("workspaceId", "scope") DO UPDATE SET "nanos" = "excluded"."nanos", "tokens" = "excluded"."tokens",
  "changedAt" = "excluded"."changedAt"`;
const OWNERS = { workflow: 'Workflow', key: 'ApiKey', channel: 'Channel' } as const;

const inOrder = (a: CapView, b: CapView) =>
  CAP_KINDS.indexOf(a.kind) - CAP_KINDS.indexOf(b.kind) || a.name.localeCompare(b.name);

export function createCaps(
  store: Store,
  { database: { sql }, log }: Platform,
  alerts: ReturnType<typeof createAlerts>,
) {
  const { workspaceId } = store;
  async function load(): Promise<Map<string, Cap>> {
    const caps = await store.select<Cap>('Cap', '"kind", "scope", "nanos", "tokens", "changedAt"');
    return new Map(caps.map((cap) => [cap.scope, cap]));
  }
  const lastSeen = store.recent('caps', { load });
  const balanceOf = (cap: Cap) => readBalance(sql, workspaceId, cap);
  const warnings = createWarnings(store, alerts, balanceOf, log);
  const admit = createAdmission(createBalances(balanceOf), warnings.reached);

  async function capsIn(scopes: string[], { trigger, source }: Pick<Payer, 'trigger' | 'source'>): Promise<Cap[]> {
    const caps = await lastSeen.get('');
    const channel = PUBLIC_TRIGGERS.includes(trigger) ? source : null;
    return scopes.flatMap((scope) => caps.get(scope) ?? (scope === channel ? defaultCap(scope) : [])).filter(isOn);
  }

  /** The caps that public channels have without anyone setting them. */
  async function defaults(where: string, params: string[] = []): Promise<Cap[]> {
    const channels = await store.select<{ id: string; kind: Trigger }>('Channel', '"id", "kind"', where, params);
    return channels.filter(({ kind }) => PUBLIC_TRIGGERS.includes(kind)).map(({ id }) => defaultCap(id));
  }

  /** `scope` is the id of the workflow, key or channel. */
  async function get(kind: CapKind, scope: string = kind): Promise<CapView> {
    const cap = (await load()).get(scope) ?? (await defaults('"id" = ?', [scope]))[0] ?? noCap(kind, scope);
    return viewOf(sql, workspaceId, cap, await namesIn(store));
  }

  return {
    get,
    stoppedRuns: createStopped(sql, workspaceId).list,

    /** Fails with NOT_FOUND unless the scope is this workspace's. A cap outlasts its key, since stopped runs may need it raised. */
    async kindOf(scope: string): Promise<CapKind> {
      if (scope === 'workspace' || scope === 'offered') return scope;
      const cap = (await load()).get(scope);
      if (cap) return cap.kind;
      for (const [kind, table] of Object.entries(OWNERS))
        if ((await store.select(table, '1', '"id" = ?', [scope])).length > 0) return kind as keyof typeof OWNERS;
      throw notFound('workflow, API key or channel');
    },

    /** The workspace's own, those of live public channels, and any other that is on or has stopped a run. */
    async list(): Promise<CapView[]> {
      const always = [noCap('workspace', 'workspace'), ...(await defaults('"live"'))];
      const unpublished = await defaults('NOT "live"');
      const caps = new Map([...[...always, ...unpublished].map((cap) => [cap.scope, cap] as const), ...(await load())]);
      const names = await namesIn(store);
      const views: CapView[] = [];
      for (const cap of caps.values()) {
        const view = await viewOf(sql, workspaceId, cap, names);
        const isAmong = (some: Cap[]) => some.some(({ scope }) => scope === cap.scope);
        // An allowance that nobody set says nothing to a workspace that uses no offered model.
        const isDormant = isAmong(unpublished) || (cap.kind === 'offered' && !cap.changedAt && !view.used.tokens);
        if (view.stoppedRuns > 0 || isAmong(always) || (isOn(cap) && !isDormant)) views.push(view);
      }
      return views.sort(inOrder);
    },

    /** With both amounts null, the cap is off. The caller has checked that `scope` is this workspace's, and of this kind. */
    async set(kind: CapKind, scope: string, { usd, tokens }: CapAmounts): Promise<CapView> {
      const nanos = usd === null ? null : Math.round(usd * NANOS_PER_DOLLAR);
      const changedAt = Date.now();
      await sql.transact([{ sql: SET, params: [workspaceId, scope, kind, nanos, tokens, new Date(changedAt)] }]);
      lastSeen.forget('');
      warnings.review([{ kind, scope, nanos, tokens, changedAt }]);
      return get(kind, scope);
    },

    /** For a channel to call before it starts a run. Throws CAP_REACHED, with the time until the cap begins anew. */
    async checkChannel(channelId: string, trigger: Trigger): Promise<void> {
      const [cap] = await capsIn([channelId], { trigger, source: channelId });
      if (!cap || !(await standingOf(sql, workspaceId, cap)).reached) return;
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
        if (fresh) lastSeen.forget('');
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
