import { MillraceError, notFound } from '@/lib/errors';
import type { Writer } from '@/lib/platform/database';
import { RIGHTS_OF, type Role } from '@/lib/rights';
import { demandToHold, type Grantor } from '../access/grantor';
import { type ForgetKeys, keysMadeBy, revokeGrants } from '../keys/holders';
import type { Store } from '../store';
import type { MemberView } from './schema';

export function createMembers(store: Store, forgetKeys: ForgetKeys) {
  /** Finds a member whom `by` may give the role `next`, or remove if there is none. */
  async function claim({ workspace, membership }: Writer, userId: string, by: Grantor, next?: Role): Promise<void> {
    // Changes take turns at the workspace's row, so two owners cannot each leave it to the other.
    await workspace.updateMany({ data: { variablesRevision: { increment: 0 } } });
    const member = await membership.findFirst({ where: { userId } });
    if (!member) throw notFound('member');
    demandToHold(by, RIGHTS_OF[member.role as Role], `change a member who is ${member.role}`);
    if (member.role !== 'owner' || next === 'owner' || (await membership.count({ where: { role: 'owner' } })) > 1)
      return;
    throw new MillraceError('LAST_OWNER', 'A workspace needs an owner. Make someone else an owner first.');
  }

  return {
    async list(): Promise<MemberView[]> {
      const rows = await store.read(({ membership }) =>
        membership.findMany({
          include: { user: { select: { id: true, name: true, email: true, emailVerified: true } } },
        }),
      );
      return rows
        .map(({ user: { emailVerified, ...user }, vouched, role, createdAt }) => ({
          ...user,
          emailConfirmed: emailVerified || vouched,
          role: role as Role,
          joinedAt: createdAt.toISOString(),
        }))
        .sort((a, b) => a.name.localeCompare(b.name));
    },

    async setRole(userId: string, role: Role, by: Grantor): Promise<void> {
      demandToHold(by, RIGHTS_OF[role], `make someone ${role}`);
      const keys = await store.write(async (tables) => {
        await claim(tables, userId, by, role);
        await tables.membership.updateMany({ where: { userId }, data: { role } });
        return keysMadeBy(tables, userId);
      });
      forgetKeys(keys);
    },

    async confirmEmail(userId: string): Promise<void> {
      const data = { vouched: true };
      const { count } = await store.write(({ membership }) => membership.updateMany({ where: { userId }, data }));
      if (count === 0) throw notFound('member');
    },

    /** The keys and invitations that they made here go with them. */
    async remove(userId: string, by: Grantor): Promise<void> {
      const keys = await store.write(async (tables) => {
        await claim(tables, userId, by);
        await tables.membership.deleteMany({ where: { userId } });
        return revokeGrants(tables, userId);
      });
      forgetKeys(keys);
    },
  };
}
