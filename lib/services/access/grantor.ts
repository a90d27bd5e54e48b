import { MillraceError } from '@/lib/errors';
import { ALL_RIGHTS, RIGHTS_OF, type Right, type Role } from '@/lib/rights';

/** Whoever makes a key or an invitation, or changes a member. */
export interface Grantor {
  /** A person's e-mail address, or the name of an API key. */
  actor: string;
  rights: readonly Right[];
  /** The member on whose standing the rights rest. Null for a key from the command line. */
  personId: string | null;
  /** The API key that acts. What it makes is revoked with it. */
  keyId?: string | undefined;
  /** When the rights end, in epoch milliseconds. */
  expiresAt: number | null;
}

/** The command line, and the operator. */
export const UNBOUNDED: Grantor = { actor: 'The operator', rights: ALL_RIGHTS, personId: null, expiresAt: null };

export function demandToHold({ rights }: Grantor, wanted: readonly Right[], deed: string): void {
  const lacking = wanted.find((right) => !rights.includes(right));
  if (lacking) throw new MillraceError('FORBIDDEN', `To ${deed}, you need the right "${lacking}" yourself.`);
}

/** When something that is granted ends: as wished, but never after the grantor's own rights. */
export function endOfGrant({ expiresAt }: Grantor, wished: number): Date {
  return new Date(Math.min(wished, expiresAt ?? wished));
}

/** A key or an invitation. */
export interface Made {
  makerId: string | null;
  /** As it is now. */
  makerRole: Role | null;
}

/** The SQL for the column `makerRole`. */
export const makerRoleIn = (table: 'ApiKey' | 'Invitation') =>
  `(SELECT "role" FROM "Membership" WHERE "userId" = "makerId" AND "Membership"."workspaceId" = "${table}"."workspaceId") AS "makerRole"`;

/** Judged at each use, so that what was made in the moment of a removal gives nothing either. */
export function rightsThrough({ makerId, makerRole }: Made): readonly Right[] {
  if (makerId === null) return ALL_RIGHTS;
  return makerRole ? RIGHTS_OF[makerRole] : [];
}
