import { LRUCache } from 'lru-cache';
import { type Failure, hasCode, notFound } from '@/lib/errors';
import type { GraphNode } from '@/lib/graph/graph';
import type { ConfigOf, NodeDefinition } from '@/lib/graph/node';
import type { JsonObject } from '@/lib/json';
import type { Platform } from '@/lib/platform';
import type { CompiledVersion, WorkspaceServices } from '..';
import type { Memory } from '../memory';
import type { Store } from '../store';
import { createDeliveryLog, storable } from './log';
import { manageChannels } from './managing';
import { type ChannelRow, COLUMNS } from './row';
import { createSecrets } from './secret';

/** A channel with all that a delivery needs. Another process's change to it shows within a second. */
export interface OpenChannel<Config = JsonObject> extends ChannelRow {
  workspace: WorkspaceServices;
  version: CompiledVersion;
  /** That of its node in the live version. */
  config: Config;
  secret: string;
}

const REMEMBERED_ALERTS = 10_000;
const PUBLIC_ID = /^[\da-f]{32}$/;

/** A trigger's settings are needed before there is a run, so they can read the workspace's variables and nothing else. */
async function settingsOf(node: GraphNode, workspace: WorkspaceServices): Promise<JsonObject> {
  const { values } = await workspace.variables.current();
  const environment = { runId: '', variable: (name: string) => values.get(name), credential: () => '' };
  return node.config({ input: {}, workflowInput: {}, loop: undefined, environment, outputOf: () => undefined });
}

/** Finds channels in any workspace, and keeps their logs and their health. None of it needs Prisma. */
export function createChannels(platform: Platform, memory: Memory, workspaceOf: (id: string) => WorkspaceServices) {
  const { sql } = platform.database;
  const deliveries = createDeliveryLog(sql, platform.log);
  const secretOf = createSecrets(platform, memory);
  const alerted = new LRUCache<string, true>({ max: REMEMBERED_ALERTS });

  const rows = memory.recent('channels', {
    async load(publicId) {
      const select = `SELECT ${COLUMNS} FROM "Channel" WHERE "publicId" = ? AND "live"`;
      const [row] = PUBLIC_ID.test(publicId) ? await sql.query<ChannelRow>(select, [publicId]) : [];
      if (!row) throw notFound('channel');
      return { ...row, secret: await secretOf(row) };
    },
  });

  async function load(publicId: string, definition: NodeDefinition | undefined): Promise<OpenChannel | undefined> {
    const row = await rows.get(publicId);
    const workspace = workspaceOf(row.workspaceId);
    const version = await workspace.versions.published(row.workflowId).catch((error) => {
      throw hasCode(error, 'NOT_FOUND', 'NOT_PUBLISHED') ? notFound('channel') : error;
    });
    const entry = version.graph.entries.find(
      ({ node }) => node.id === row.nodeId && node.definition === (definition ?? node.definition),
    );
    return entry && { ...row, workspace, version, config: await settingsOf(entry.node, workspace) };
  }

  async function setFailure(channel: OpenChannel<unknown>, failure: string | null): Promise<void> {
    if (channel.failure === failure) return;
    channel.failure = failure;
    await sql.transact([{ sql: 'UPDATE "Channel" SET "failure" = ? WHERE "id" = ?', params: [failure, channel.id] }]);
    rows.forget(channel.publicId);
  }

  /** At most once a day for each code. */
  async function alert(channel: OpenChannel<unknown>, what: string, { code, message }: Failure, link?: string) {
    const { id, workflowId, nodeId, workspace, version } = channel;
    const key = `channel/${id}/${code}/${new Date().toISOString().slice(0, 10)}`;
    if (alerted.has(key)) return;
    alerted.set(key, true);
    const title = `The trigger "${nodeId}" of ${version.graph.file.name} ${what}`;
    const page = link ?? `/workflows/${workflowId}/publish?way=${id}`;
    await workspace.alerts.raise({ key, title, body: storable(message), link: page }).catch((error) => {
      alerted.delete(key);
      throw error;
    });
  }

  return {
    log: deliveries,
    alert,
    secretOf,
    forWorkspace: (store: Store) =>
      manageChannels(store, { secretOf, flushLog: deliveries.flush, forget: rows.forget }),

    /** Fails with NOT_FOUND unless the id is that of a live trigger of this type. It may be switched off. */
    async open<Definition extends NodeDefinition>(publicId: string, definition?: Definition) {
      let channel = await load(publicId, definition);
      if (!channel) {
        // Its node may have been renamed a moment ago.
        rows.forget(publicId);
        channel = await load(publicId, definition);
      }
      if (!channel) throw notFound('channel');
      return channel as OpenChannel<ConfigOf<Definition>>;
    },

    /** Has the next `open` read the channel and its version anew. */
    forget({ publicId, workspaceId, workflowId }: Pick<ChannelRow, 'publicId' | 'workspaceId' | 'workflowId'>): void {
      rows.forget(publicId);
      workspaceOf(workspaceId).versions.forgetPublished(workflowId);
    },

    /**
     * Fails with CAP_REACHED. The check costs as much as a run, so a webhook's verdict is kept for a second. The runs
     * that get in meanwhile cannot pass the cap either, since each model call is held to it.
     */
    async checkCap({ id, kind, workspace }: OpenChannel<unknown>): Promise<void> {
      if (kind !== 'webhook') return workspace.caps.checkChannel(id, kind);
      const load = () => workspace.caps.checkChannel(id, kind).catch((error: Error) => error);
      const refusal = await memory.recent('channel-caps', { load }).get(id);
      if (refusal) throw refusal;
    },

    /** Shows the channel as failing until it `works` again, and tells the workspace. */
    async fails(channel: OpenChannel<unknown>, failure: Failure): Promise<void> {
      deliveries.add(channel, 'failed', failure.message);
      await setFailure(channel, storable(failure.message));
      // A cap raises its own.
      if (failure.code !== 'CAP_REACHED') await alert(channel, 'is failing', failure);
    },

    works: (channel: OpenChannel<unknown>) => setFailure(channel, null),
  };
}
