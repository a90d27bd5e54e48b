import { MillraceError } from '@/lib/errors';
import type { Outbound } from '@/lib/platform/outbound';
import type { McpCommand } from '@/lib/platform/settings';
import { Attempt } from './attempt';
import type { Session } from './session';
import { Sessions } from './sessions';
import { targetOf } from './target';
import type { McpOptions, McpPool, McpServer } from './types';

export type { Mcp, McpPool } from './types';

/** What a session that died while nobody used it fails with. */
const STALE = new Set(['MCP_SESSION_EXPIRED', 'CONNECTION_LOST']);

/** What one workspace may reach and start. It is asked at each call, so a session does not outlast its permission. */
interface Reach {
  outbound: Outbound;
  mcpCommands(): Promise<McpCommand[]>;
}

/** The SDK is loaded when a server is first used. */
export function createMcpPool(reachOf: (workspaceId: string) => Reach): McpPool {
  const sessions = new Sessions((workspaceId) => reachOf(workspaceId).outbound);

  async function withSession<Value>(
    workspaceId: string,
    server: McpServer,
    options: McpOptions,
    work: (session: Session, attempt: Attempt) => Promise<Value>,
  ): Promise<Value> {
    const target = targetOf(server, await reachOf(workspaceId).mcpCommands());
    const attempt = new Attempt(target.name, options);
    const use = () => sessions.use(workspaceId, target, attempt, (session) => work(session, attempt));
    try {
      return await use();
    } catch (error) {
      if (attempt.sent || !(error instanceof MillraceError && STALE.has(error.code))) throw error;
      return await use();
    } finally {
      attempt.end();
    }
  }

  return {
    forWorkspace: (workspaceId) => ({
      listTools: (server, options) =>
        withSession(workspaceId, server, options, (session, attempt) => session.listTools(attempt)),
      callTool: (server, name, args, options) =>
        withSession(workspaceId, server, options, (session, attempt) => session.callTool(name, args, attempt)),
    }),
    close: () => sessions.close(),
  };
}
