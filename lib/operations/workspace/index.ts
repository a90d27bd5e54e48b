import { MillraceError } from '@/lib/errors';
import { monthOf, startOf } from '@/lib/months';
import type { Platform } from '@/lib/platform';
import type { Services, WorkspaceServices } from '@/lib/services';
import type { Deed } from '@/lib/services/audit/record';
import { createErasures } from './erasures';
import { checkUnsubscribed } from './subscription';

interface ErasureRequest {
  /** As the caller typed it. */
  name: string;
  /** Erases it whatever Stripe says, or fails to. */
  leaveSubscription?: boolean | undefined;
  by: Pick<Deed, 'actorKind' | 'actor' | 'actorId'>;
}

const CUSTOMER = 'SELECT "customerId" FROM "BillingAccount" WHERE "workspaceId" = ?';

/** What is done to a workspace as a whole. */
export function createWholeWorkspaces(platform: Platform, services: Services) {
  const { sql } = platform.database;
  const { begin, start, stop } = createErasures(platform, services);

  /** The ledger goes with the workspace, so the operator's log keeps what may still be owed. */
  async function lastFigures({ id, statements }: WorkspaceServices) {
    const month = monthOf(Date.now());
    const totals = [monthOf(startOf(month) - 1), month].map(async (month) => {
      const { runs, calls, modelNanos, totalCents } = await statements.get(month);
      return { month, runs, calls, modelNanos, totalCents };
    });
    const [account] = await sql.query<{ customerId: string | null }>(CUSTOMER, [id]);
    return { statements: await Promise.all(totals), stripeCustomer: account?.customerId ?? undefined };
  }

  return {
    start,
    stop,

    export: async ({ id }: WorkspaceServices) => (await import('./export')).exportWorkspace(platform, id),

    /** Resolves once nobody can reach the workspace. Its data is then removed in the background. */
    async erase(workspace: WorkspaceServices, { name, leaveSubscription, by }: ErasureRequest): Promise<void> {
      const described = await workspace.describe();
      if (name.trim() !== described.name) {
        const message = 'name: This is not the name of the workspace, so nothing was erased';
        throw new MillraceError('INVALID_REQUEST', message, { details: { field: 'name' } });
      }
      if (!leaveSubscription) await checkUnsubscribed(sql, services, workspace.id);
      const deed = { ...by, action: 'erase', summary: 'Erase a workspace', target: workspace.id, targetName: name };
      const details = { ...(await lastFigures(workspace)), leaveSubscription };
      await begin(described, services.audit.insertion(null, { ...deed, details }));
    },
  };
}
