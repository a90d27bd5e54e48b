import type { Right } from '@/lib/rights';
import { type Made, makerRoleIn, rightsThrough } from '../access/grantor';

export interface KeyRow extends Made {
  id: string;
  workspaceId: string;
  name: string;
  prefix: string;
  scopes: string;
  createdAt: number;
  expiresAt: number | null;
  lastUsedAt: number | null;
}

export const KEY_COLUMNS = `"id", "workspaceId", "name", "prefix", "scopes", "makerId", "createdAt", "expiresAt", "lastUsedAt",
  ${makerRoleIn('ApiKey')}`;

export function rightsOfKey(row: KeyRow): Right[] {
  const scopes = row.scopes.split(' ');
  return rightsThrough(row).filter((right) => scopes.includes(right));
}
