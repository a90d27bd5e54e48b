import { LRUCache } from 'lru-cache';
import { MillraceError } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import type { Param } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { createGuards, type Outbound } from '@/lib/platform/outbound';
import { type McpCommand, parseAllowedHost } from '@/lib/platform/settings';
import type { Memory } from '../memory';
import type { Grants } from './schema';

interface Policy {
  grants: Grants;
  suspension: string | null;
  /** Reaches what is granted, suspended or not. */
  outbound: Outbound;
}

const READ = 'SELECT "grants", "suspension" FROM "WorkspacePolicy" WHERE "workspaceId" = ?';

const set = (column: string, workspaceId: string, value: Param) => ({
  sql: `INSERT INTO "WorkspacePolicy" ("workspaceId", "${column}") VALUES (?, ?)
    ON CONFLICT ("workspaceId") DO UPDATE SET "${column}" = excluded."${column}"`,
  params: [workspaceId, value],
});

export const suspending = (workspaceId: string, reason: string | null) => set('suspension', workspaceId, reason);

export const suspensionAlert = (reason: string) => ({
  key: newId('suspension'),
  title: 'The operator has suspended this workspace',
  body: `${reason}\n\nIt starts no runs and reaches nothing outside. Nothing is deleted, and an owner can still export it.`.trim(),
});

/** What the operator lets each workspace do. A change reaches other processes within a second. */
export function createPolicies({ database: { sql }, settings }: Platform, memory: Memory) {
  const guards = createGuards(settings);
  const lastKnown = new LRUCache<string, Policy>({ max: 1000 });

  const policies = memory.recent<Policy>('policies', {
    async load(workspaceId) {
      const [row] = await sql.query<{ grants: string; suspension: string | null }>(READ, [workspaceId]);
      const grants: Grants = { hosts: [], mcpCommands: [], models: [], ...JSON.parse(row?.grants ?? '{}') };
      const outbound = guards.reaching(grants.hosts.flatMap((entry) => parseAllowedHost(entry) ?? []));
      const policy = { grants, suspension: row?.suspension ?? null, outbound };
      lastKnown.set(workspaceId, policy);
      return policy;
    },
  });

  function unlessSuspended(policy: Policy): Policy {
    if (policy.suspension === null) return policy;
    // The reason is for members, and this may reach a visitor.
    throw new MillraceError(
      'WORKSPACE_SUSPENDED',
      'The operator has suspended this workspace. Its members can read why.',
    );
  }

  /** Within a step, a database error would leave in doubt a write that has certainly not left. */
  async function forConnecting(workspaceId: string): Promise<Policy> {
    const policy = await policies.get(workspaceId).catch((cause) => {
      const known = lastKnown.get(workspaceId);
      if (known) return known;
      const message = 'Millrace could not read what this workspace may reach, so nothing was sent.';
      throw new MillraceError('CONNECTION_FAILED', message, { transient: true, cause });
    });
    return unlessSuspended(policy);
  }

  async function change(workspaceId: string, statement: ReturnType<typeof set>): Promise<void> {
    await sql.transact([statement]);
    policies.forget(workspaceId);
  }

  return {
    guards,
    /** As it is stored now. */
    read(id: string): Promise<Policy> {
      policies.forget(id);
      return policies.get(id);
    },
    forget: policies.forget,
    grant: (id: string, grants: Grants) => change(id, set('grants', id, JSON.stringify(grants))),
    suspend: (id: string, reason: string | null) => change(id, suspending(id, reason)),

    forWorkspace: (id: string) => ({
      /** Fails with WORKSPACE_SUSPENDED if it is. */
      inForce: async () => unlessSuspended(await policies.get(id)).grants,
      grants: async () => (await policies.get(id)).grants,
      suspension: async () => (await policies.get(id)).suspension,
      outbound: {
        request: async (request) => (await forConnecting(id)).outbound.request(request),
        addressOf: async (host, port) => (await forConnecting(id)).outbound.addressOf(host, port),
      } satisfies Outbound as Outbound,
      async mcpCommands(): Promise<McpCommand[]> {
        const { grants } = await forConnecting(id);
        return [...settings.mcpCommands, ...grants.mcpCommands.map((command) => ({ ...command, secretEnv: {} }))];
      },
    }),
  };
}

export type Policies = ReturnType<typeof createPolicies>;
