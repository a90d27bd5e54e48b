import { randomBytes } from 'node:crypto';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { newToken } from '@/lib/platform/crypto';
import type { Writer } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { firstLook } from './row';

interface Place {
  nodeId: string;
  kind: string;
}

const isAt = (place: Place) => (other: Place) => place.nodeId === other.nodeId && place.kind === other.kind;

function placesIn({ nodes }: WorkflowFile): Place[] {
  return nodes.flatMap(({ id, type }) => {
    const kind = catalogue.get(type)?.channel;
    return kind ? [{ nodeId: id, kind }] : [];
  });
}

/** Where one trigger of a kind has gone and one has come, it was renamed, and senders must not lose its address. */
function renamedTo<Row extends Place & { live: boolean }>(place: Place, places: Place[], rows: Row[]): Row | undefined {
  const come = places.filter((other) => other.kind === place.kind && !rows.some(isAt(other)));
  const gone = rows.filter((row) => row.live && row.kind === place.kind && !places.some(isAt(row)));
  return come.length === 1 && gone.length === 1 ? gone[0] : undefined;
}

/** Brings a workflow's channels in line with its live version, in the transaction that changed which one that is. */
export async function followWorkflow({ workflow, version, channel }: Writer, workflowId: string): Promise<void> {
  const select = { publishedVersionId: true };
  const current = await workflow.findFirst({ where: { id: workflowId, archivedAt: null }, select });
  const live = await version.findFirst({ where: { id: current?.publishedVersionId ?? '' } });
  const places = live ? placesIn(JSON.parse(live.file)) : [];
  const rows = await channel.findMany({ where: { workflowId } });
  const now = new Date();

  await channel.updateMany({ where: { workflowId }, data: { live: false, dueAt: null } });
  if (!live) return;
  for (const place of places) {
    const row = rows.find(isAt(place)) ?? renamedTo(place, places, rows);
    const data = { ...place, live: true, dueAt: firstLook(place.kind, now), openedAt: row?.live ? row.openedAt : now };
    if (row) {
      await channel.updateMany({ where: { id: row.id }, data: { ...data, failure: null } });
    } else {
      const identity = { id: newId('chan'), publicId: randomBytes(16).toString('hex'), salt: newToken() };
      await channel.create({ data: { ...data, ...identity, workspaceId: live.workspaceId, workflowId } });
    }
  }
}
