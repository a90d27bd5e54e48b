import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import {
  type CallToolResult,
  createMcpHandler,
  type Tool as ListedTool,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from '@modelcontextprotocol/server';
import { MillraceError } from '@/lib/errors';
import type { JsonObject } from '@/lib/json';
import { schemaOfInputs } from '@/lib/schema';
import { asTool } from '@/lib/services/tools';
import { version as release } from '@/package.json';
import { type Caller, demand } from '../caller';
import type { Dependencies } from '../route';
import { ownTools } from './own-tools';
import { callPublished, failure, publishedTools, resultOf } from './published';

type Visit = { caller: Caller; dependencies: Dependencies };

async function listTools({ workspace, rights }: Caller): Promise<ListedTool[]> {
  const published = [...(rights.includes('run') ? await publishedTools(workspace) : [])].map(
    async ([name, version]) => {
      const { name: title, description, inputs } = asTool(version);
      return {
        name,
        title,
        description: description || `Runs the workflow "${title}".`,
        inputSchema: schemaOfInputs(inputs),
        annotations: { readOnlyHint: !(await workspace.tools.canWrite(version.graph.reach)) },
      };
    },
  );
  const own = [...ownTools.values()]
    .filter(({ needs }) => rights.includes(needs))
    .map(({ name, description, inputSchema, changes }) => ({
      name,
      description,
      inputSchema,
      annotations: { readOnlyHint: !changes, openWorldHint: changes === 'outside' },
    }));
  return [...(await Promise.all(published)), ...own] as ListedTool[];
}

async function callTool(name: string, args: JsonObject, { caller, dependencies }: Visit): Promise<CallToolResult> {
  const own = ownTools.get(name);
  if (own) return resultOf(await own.call(args, caller, dependencies));
  demand(caller, 'run');
  const version = (await publishedTools(caller.workspace)).get(name);
  if (!version) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${name}".`);
  return callPublished(version, args, caller, dependencies.runtime);
}

function serverFor(visit: Visit): Server {
  const server = new Server({ name: 'millrace', version: release }, { capabilities: { tools: {} } });
  // The SDK would send the message of any error on to the client.
  const hide = (err: unknown): never => {
    if (err instanceof ProtocolError) throw err;
    visit.dependencies.platform.log.error({ err }, 'An MCP request failed');
    throw new ProtocolError(ProtocolErrorCode.InternalError, "Something went wrong. The server's log has the details.");
  };
  server.setRequestHandler('tools/list', async () => ({ tools: await listTools(visit.caller).catch(hide) }));
  server.setRequestHandler('tools/call', ({ params }) =>
    callTool(params.name, params.arguments ?? {}, visit).catch((error) =>
      error instanceof MillraceError ? failure(error.message) : hide(error),
    ),
  );
  return server;
}

// Each request stands alone, in either version of the protocol, so any process can answer it.
const handler = createMcpHandler(({ authInfo }) => serverFor(authInfo?.extra as Visit));

export async function serveMcp(incoming: IncomingMessage, outgoing: ServerResponse, parsedBody: unknown, visit: Visit) {
  const left = new AbortController();
  outgoing.on('close', () => outgoing.writableEnded || left.abort());
  const { method, headers } = incoming;
  const request = new Request('http://localhost/mcp', { method, headers: headers as HeadersInit, signal: left.signal });
  const authInfo = { token: '', clientId: visit.caller.actor, scopes: [...visit.caller.rights], extra: visit };
  const { status, headers: head, body } = await handler.fetch(request, { parsedBody, authInfo });
  outgoing.writeHead(status, Object.fromEntries(head));
  // A client that has left is no fault of the server's.
  await pipeline(body ?? [], outgoing).catch(() => outgoing.destroy());
}
