import { notFound } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { newToken } from '@/lib/platform/crypto';
import type { RunStatus } from '../runs/schema';
import { toIso } from '../runs/views';
import type { Store } from '../store';
import { LIVE_WORKFLOW } from '../workflows';
import { type ChannelRow, COLUMNS, firstLook } from './row';
import type { ChannelChange, ChannelView, DeliveryView } from './schema';
import type { SecretOf } from './secret';

interface Shared {
  secretOf: SecretOf;
  flushLog(): Promise<void>;
  forget(publicId: string): void;
}

type DeliveryRow = Pick<DeliveryView, 'id' | 'outcome' | 'detail'> & {
  runId: string;
  status: RunStatus | null;
  createdAt: number;
};

const DELIVERY = `"id", "outcome", "detail", "runId", "createdAt",
  (SELECT "status" FROM "Run" WHERE "Run"."id" = "Delivery"."runId") AS "status"`;

function healthOf(row: ChannelRow, last: DeliveryView | undefined): Pick<ChannelView, 'health' | 'trouble'> {
  if (!row.enabled) return { health: 'off', trouble: null };
  if (row.failure !== null) return { health: 'failing', trouble: row.failure };
  if (last?.outcome === 'refused')
    return { health: 'troubled', trouble: `The last delivery was refused: ${last.detail}` };
  if (last?.outcome === 'skipped' && row.kind === 'schedule') return { health: 'troubled', trouble: last.detail };
  if (last?.run?.status === 'failed') return { health: 'troubled', trouble: "The last delivery's run failed." };
  return { health: last || row.cursor ? 'healthy' : 'unused', trouble: null };
}

export type ManagedChannels = ReturnType<typeof manageChannels>;

/** A workspace's channels, as its members see them. */
export function manageChannels(store: Store, { secretOf, flushLog, forget }: Shared) {
  async function find(id: string): Promise<ChannelRow> {
    const [row] = await store.select<ChannelRow>('Channel', COLUMNS, '"id" = ? AND "live"', [id]);
    if (!row) throw notFound('channel');
    return row;
  }

  async function logOf({ id }: ChannelRow): Promise<DeliveryView[]> {
    await flushLog();
    const rows = await store.select<DeliveryRow>('Delivery', DELIVERY, '"channelId" = ?', [id]);
    return rows
      .sort((a, b) => (a.id < b.id ? 1 : -1))
      .map(({ runId, status, createdAt, ...row }) => ({
        ...row,
        run: status && { id: runId, status },
        createdAt: toIso(createdAt),
      }));
  }

  async function toView(row: ChannelRow): Promise<ChannelView> {
    const { id, workflowId, nodeId, kind, publicId, cursor } = row;
    const next: number | undefined = row.enabled && cursor ? JSON.parse(cursor).next : undefined;
    const log = await logOf(row);
    return {
      ...{ id, workflowId, nodeId, kind, publicId },
      enabled: Boolean(row.enabled),
      perMinute: row.perMinute ?? LIMITS.deliveriesPerMinute,
      ...healthOf(row, log[0]),
      lastDeliveryAt: log.find(({ outcome }) => outcome !== 'failed')?.createdAt ?? null,
      nextAt: next ? toIso(next) : null,
    };
  }

  async function update(row: ChannelRow, data: ChannelChange & { salt?: string; dueAt?: Date }): Promise<ChannelRow> {
    const now = new Date();
    const reopened = data.enabled && !row.enabled && { openedAt: now, failure: null, dueAt: firstLook(row.kind, now) };
    await store.write(({ channel }) => channel.updateMany({ where: { id: row.id }, data: { ...data, ...reopened } }));
    forget(row.publicId);
    return find(row.id);
  }

  return {
    /** Those of the live version, oldest first. */
    async list(workflowId: string): Promise<ChannelView[]> {
      const [workflow] = await store.select('Workflow', '"id"', LIVE_WORKFLOW, [workflowId]);
      if (!workflow) throw notFound('workflow');
      const rows = await store.select<ChannelRow>('Channel', COLUMNS, '"workflowId" = ? AND "live"', [workflowId]);
      return Promise.all(rows.sort((a, b) => (a.id < b.id ? -1 : 1)).map(toView));
    },

    /** Has a mailbox read at once. Other kinds have nothing to look at. */
    async lookNow(id: string): Promise<void> {
      const row = await find(id);
      if (row.kind === 'mail') await update(row, { dueAt: new Date() });
    },

    deliveries: (id: string) => find(id).then(logOf),
    change: async (id: string, change: ChannelChange) => toView(await update(await find(id), change)),
    secret: async (id: string) => secretOf(await find(id)),
    renewSecret: async (id: string) => secretOf(await update(await find(id), { salt: newToken() })),
  };
}
