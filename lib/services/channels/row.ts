import type { ChannelKind } from '@/lib/graph/node';

export interface ChannelRow {
  id: string;
  workspaceId: string;
  workflowId: string;
  nodeId: string;
  kind: ChannelKind;
  publicId: string;
  salt: string;
  enabled: number;
  openedAt: number;
  restoredAt: number | null;
  perMinute: number | null;
  failure: string | null;
  cursor: string | null;
  dueAt: number | null;
}

export const COLUMNS = `"id", "workspaceId", "workflowId", "nodeId", "kind", "publicId", "salt", "enabled", "openedAt",
  "restoredAt", "perMinute", "failure", "cursor", "dueAt"`;

/** Nothing is sent to a schedule or a mailbox, so a process has to look at it. */
export const firstLook = (kind: string, now: Date) => (kind === 'schedule' || kind === 'mail' ? now : null);
