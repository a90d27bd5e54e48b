import { MillraceError, notFound } from '@/lib/errors';
import type { Database, Writer } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { dayOf } from '../usage/days';
import { type ListedPlan, type PlanInput, type PlanView, UNBILLED_TRIGGERS } from './schema';

const DEFAULT = { name: 'defaultPlan' };

const toView = ({ id, name, terms }: { id: string; name: string; terms: string }): PlanView => ({
  id,
  name,
  ...JSON.parse(terms),
});

/** Gives the default plan's id. Its row is also the lock that puts changes of plans in one order. */
async function lockPlans({ instanceSetting }: Writer): Promise<string> {
  const { value } = await instanceSetting.upsert({
    where: DEFAULT,
    create: { ...DEFAULT, value: '' },
    update: DEFAULT,
  });
  return value;
}

async function findPlan(tables: Writer, id: string): Promise<PlanView> {
  const plan = await tables.plan.findUnique({ where: { id } });
  if (!plan) throw notFound('plan');
  return toView(plan);
}

/** The workspace gets its own copy of the terms, from now on, so that nothing done later can reprice the past. */
async function putOnPlan({ billingAccount, planPeriod, runDay }: Writer, workspaceId: string, plan: PlanView | null) {
  const where = { workspaceId };
  const now = new Date();
  const last = await planPeriod.findFirst({ where, orderBy: { since: 'desc' } });
  const copy = plan && JSON.stringify(plan);
  if ((last?.plan ?? null) === copy) return;
  // Another process's clock may be ahead.
  const since = new Date(Math.max(now.getTime(), last ? last.since.getTime() + 1 : 0));
  const { _sum } = await runDay.aggregate({
    where: { workspaceId, day: dayOf(since.getTime()), trigger: { notIn: UNBILLED_TRIGGERS } },
    _sum: { runs: true },
  });
  await planPeriod.create({
    data: { id: newId('per'), workspaceId, since, runsBefore: Number(_sum.runs), plan: copy },
  });

  const { id: planId = null, needsSubscription = false, graceDays = 0 } = plan ?? {};
  const update = { planId, needsSubscription, graceDays, dueAt: now, ...(!needsSubscription && { neededSince: null }) };
  await billingAccount.upsert({ where, create: { workspaceId, ...update }, update });
}

/** Part of the transaction that adds the workspace. */
export async function startOnDefaultPlan(tables: Writer, workspaceId: string): Promise<void> {
  if (!(await tables.instanceSetting.findUnique({ where: DEFAULT }))?.value) return;
  const planId = await lockPlans(tables);
  if (planId) await putOnPlan(tables, workspaceId, await findPlan(tables, planId));
}

async function columnsOf(tables: Writer, id: string, { name, ...terms }: PlanInput) {
  if (await tables.plan.findFirst({ where: { name, id: { not: id } } })) {
    throw new MillraceError('NAME_TAKEN', 'Another plan has this name. Choose another.', {
      details: { field: 'name' },
    });
  }
  return { id, name, terms: JSON.stringify(terms) };
}

/** The operator's plans. `changed` hears of each workspace whose terms changed, once that is stored. */
export function createPlans({ unscoped }: Database, changed: (workspaceId: string) => void) {
  const change = <Result>(work: (tables: Writer, defaultId: string) => Promise<Result>) =>
    unscoped.write(async (tables) => work(tables, await lockPlans(tables)));

  return {
    list: (): Promise<ListedPlan[]> =>
      unscoped.read(async ({ plan, billingAccount, instanceSetting }) => {
        const plans = await plan.findMany({ orderBy: { id: 'asc' } });
        const counts = await billingAccount.groupBy({ by: ['planId'], _count: true });
        const defaultId = (await instanceSetting.findUnique({ where: DEFAULT }))?.value;
        return plans.map((row) => ({
          ...toView(row),
          isDefault: row.id === defaultId,
          workspaces: counts.find(({ planId }) => planId === row.id)?._count ?? 0,
        }));
      }),

    create: (input: PlanInput): Promise<PlanView> =>
      change(async (tables) =>
        toView(await tables.plan.create({ data: await columnsOf(tables, newId('plan'), input) })),
      ),

    async update(id: string, input: PlanInput): Promise<PlanView> {
      const { plan, accounts } = await change(async (tables) => {
        await findPlan(tables, id);
        const plan = toView(await tables.plan.update({ where: { id }, data: await columnsOf(tables, id, input) }));
        const accounts = await tables.billingAccount.findMany({ where: { planId: id } });
        for (const { workspaceId } of accounts) await putOnPlan(tables, workspaceId, plan);
        return { plan, accounts };
      });
      for (const { workspaceId } of accounts) changed(workspaceId);
      return plan;
    },

    remove: (id: string): Promise<void> =>
      change(async (tables, defaultId) => {
        const { name } = await findPlan(tables, id);
        if (id === defaultId) {
          throw new MillraceError('PLAN_IN_USE', `New workspaces start on "${name}". Choose another default first.`);
        }
        if (await tables.billingAccount.count({ where: { planId: id } })) {
          throw new MillraceError('PLAN_IN_USE', `Some workspaces are on "${name}". Move them to another plan first.`);
        }
        await tables.plan.delete({ where: { id } });
      }),

    /** Only workspaces made from now on start on it. */
    setDefault: (planId: string | null): Promise<void> =>
      change(async (tables) => {
        const value = planId === null ? '' : (await findPlan(tables, planId)).id;
        await tables.instanceSetting.update({ where: DEFAULT, data: { value } });
      }),

    async assign(workspaceId: string, planId: string | null): Promise<void> {
      await change(async (tables) => {
        if (!(await tables.workspace.count({ where: { id: workspaceId } }))) throw notFound('workspace');
        await putOnPlan(tables, workspaceId, planId === null ? null : await findPlan(tables, planId));
      });
      changed(workspaceId);
    },
  };
}
