import type { Sql } from '@/lib/platform/database';
import { DAY_MS } from '@/lib/time';
import type { Page, PageRequest } from '../paging';
import type { Store } from '../store';
import { cursorOf, readCalls } from './calls';
import { dayOf, monthAround } from './days';
import { figuresBy, figuresOf } from './figures';
import { concernsRuns } from './filter';
import { forecast, forecastDays } from './forecast';
import { nameOf, namesIn } from './names';
import {
  type CallView,
  daysOf,
  type Figures,
  NONE,
  type UsageFilter,
  type UsageGroup,
  type UsageReport,
  type UsageView,
} from './schema';

/** Few enough that a batch is garbage before the collector would move it to the old heap. */
const EXPORT_BATCH = 250;

const tokensOf = ({ inputTokens, outputTokens }: Figures) => inputTokens + outputTokens;
const dearestFirst = (a: UsageGroup, b: UsageGroup) =>
  b.pricedUsd - a.pricedUsd || tokensOf(b) - tokensOf(a) || (b.runs ?? 0) - (a.runs ?? 0);

export function createUsage(store: Store, sql: Sql) {
  const { workspaceId } = store;

  async function totalsOf(filter: UsageFilter): Promise<Figures> {
    return (await figuresBy(sql, workspaceId, filter, []))[0]?.figures ?? figuresOf({}, true);
  }

  /** Every day, even one on which nothing happened. */
  async function daily(filter: UsageFilter): Promise<UsageReport['days']> {
    const groups = await figuresBy(sql, workspaceId, filter, ['day']);
    const byDay = new Map(groups.map(({ key, figures }) => [key.day, figures]));
    const { from, to } = daysOf(filter);
    return Array.from({ length: (Date.parse(to) - Date.parse(from)) / DAY_MS + 1 }, (_, index) => {
      const day = dayOf(Date.parse(from) + index * DAY_MS);
      return { day, ...(byDay.get(day) ?? figuresOf({}, concernsRuns(filter))) };
    });
  }

  async function forecastOf(filter: UsageFilter): Promise<UsageReport['forecast']> {
    const now = Date.now();
    const [first] = await store.select<{ day: string | null }>('CallDay', 'MIN("day") AS "day"');
    return forecast(await daily({ ...filter, ...forecastDays(now) }), first?.day ?? dayOf(now), now);
  }

  return {
    async thisMonth(): Promise<UsageView> {
      const since = new Date(monthAround(Date.now()).start).toISOString();
      const totals = await totalsOf({});
      return { since, runs: totals.runs ?? 0, totalTokens: tokensOf(totals), costUsd: totals.costUsd };
    },

    async report(asked: UsageFilter): Promise<UsageReport> {
      const filter = { ...asked, ...daysOf(asked) };
      const names = await namesIn(store);
      const named = (id: string) => id && nameOf(id, names);
      const ranked = (groups: UsageGroup[]) =>
        groups.filter(({ runs, calls, failedCalls }) => runs || calls || failedCalls).sort(dearestFirst);
      const [totals, days, workflows, models, channels, outlook] = await Promise.all([
        totalsOf(filter),
        daily(filter),
        figuresBy(sql, workspaceId, filter, ['workflowId']),
        figuresBy(sql, workspaceId, filter, ['provider', 'model']),
        figuresBy(sql, workspaceId, filter, ['trigger', 'source']),
        forecastOf(filter),
      ]);
      return {
        ...{ from: filter.from, to: filter.to, totals, days, forecast: outlook },
        workflows: ranked(
          workflows.map(({ key: { workflowId }, figures }) => ({
            ...{ name: named(workflowId), filter: { workflowId: workflowId || NONE } },
            ...figures,
          })),
        ),
        models: ranked(
          models.map(({ key: { provider, model }, figures }) => ({
            name: model,
            filter: { provider, model },
            ...figures,
          })),
        ),
        channels: ranked(
          channels.map(({ key: { trigger, source }, figures }) => ({
            ...{ name: named(source), filter: { trigger: trigger || NONE, source: source || NONE } },
            ...figures,
          })),
        ),
      };
    },

    async calls(filter: UsageFilter, { before, limit }: PageRequest): Promise<Page<CallView>> {
      const calls: CallView[] = [];
      for await (const batch of readCalls(store, sql, filter, limit + 1, before)) {
        if (calls.push(...batch) > limit) break;
      }
      const items = calls.slice(0, limit);
      const last = items.at(-1);
      return { items, next: last && calls.length > limit ? cursorOf(last) : null };
    },

    allCalls: (filter: UsageFilter) => readCalls(store, sql, filter, EXPORT_BATCH),
  };
}
