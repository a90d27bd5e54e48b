// What a workspace may use before anyone has paid for it, when someone other than the operator has made it.
import { NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import { LIMITS } from '@/lib/limits';
import type { Writer } from '@/lib/platform/database';
import { isGood } from './standing';

/** Its time tells it from a cap that the operator has set. */
export const STARTER_CAP = { scope: 'offered', kind: 'offered', changedAt: new Date(0) };

/** Part of the transaction that makes the workspace. One more workspace brings no more allowance and no more grace. */
export async function limitUntilPaid(tables: Writer, workspaceId: string, userId: string): Promise<void> {
  const { user, membership, cap, billingAccount } = tables;
  if ((await user.findUnique({ where: { id: userId } }))?.isOperator) return;
  const owned = await membership.findMany({ where: { userId, role: 'owner', workspaceId: { not: workspaceId } } });
  const others = { workspaceId: { in: owned.map((one) => one.workspaceId) } };

  const hasAllowance = (await cap.count({ where: { ...others, ...STARTER_CAP } })) > 0;
  const nanos = hasAllowance ? 0 : LIMITS.starterUsdPerMonth * NANOS_PER_DOLLAR;
  await cap.create({ data: { workspaceId, ...STARTER_CAP, nanos } });

  const graces = (await billingAccount.findMany({ where: others })).flatMap(({ status, neededSince, lapsedAt }) =>
    neededSince && !isGood(status) ? Math.max(neededSince.getTime(), lapsedAt?.getTime() ?? 0) : [],
  );
  if (graces.length === 0) return;
  const data = { neededSince: new Date(Math.min(...graces)) };
  await billingAccount.updateMany({ where: { workspaceId, needsSubscription: true }, data });
}
