// What a workspace may use before anyone has paid for it, when someone other than the operator has made it.

import { NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import { LIMITS } from '@/lib/limits';
import type { Writer } from '@/lib/platform/database';
import { DAY_MS } from '@/lib/time';
import { isGood } from './standing';

/** Its time tells it from a cap that the operator has set. */
export const STARTER_CAP = { scope: 'offered', kind: 'offered', changedAt: new Date(0) };

const ALLOWANCES = 'starter allowances';
const PERIOD_MS = 30 * DAY_MS;

/** An account costs nothing to make, so the operator's gifts are bounded for the whole installation. */
async function takeAllowance({ tally }: Writer): Promise<boolean> {
  await tally.deleteMany({ where: { key: ALLOWANCES, endsAt: { lte: new Date() } } });
  const { count } = await tally.upsert({
    where: { key: ALLOWANCES },
    create: { key: ALLOWANCES, count: 1, endsAt: new Date(Date.now() + PERIOD_MS) },
    update: { count: { increment: 1 } },
  });
  return count <= LIMITS.starterAllowances;
}

/** Part of the transaction that makes the workspace. One more workspace brings no more allowance and no more grace. */
export async function limitUntilPaid(tables: Writer, workspaceId: string, userId: string): Promise<void> {
  const { user, membership, cap, billingAccount } = tables;
  if ((await user.findUnique({ where: { id: userId } }))?.isOperator) return;
  const owned = await membership.findMany({ where: { userId, role: 'owner', workspaceId: { not: workspaceId } } });
  const others = { workspaceId: { in: owned.map((one) => one.workspaceId) } };

  const hasAllowance = (await cap.count({ where: { ...others, ...STARTER_CAP } })) > 0;
  const nanos = hasAllowance || !(await takeAllowance(tables)) ? 0 : LIMITS.starterUsdPerMonth * NANOS_PER_DOLLAR;
  await cap.create({ data: { workspaceId, ...STARTER_CAP, nanos } });

  const graces = (await billingAccount.findMany({ where: others })).flatMap(({ status, neededSince, lapsedAt }) =>
    neededSince && !isGood(status) ? Math.max(neededSince.getTime(), lapsedAt?.getTime() ?? 0) : [],
  );
  if (graces.length === 0) return;
  const data = { neededSince: new Date(Math.min(...graces)) };
  await billingAccount.updateMany({ where: { workspaceId, needsSubscription: true }, data });
}
