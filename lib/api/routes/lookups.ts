import { priceOf, toolsOfServer } from '@/lib/services/lookups';
import { priceView, serverInput, serverTool } from '@/lib/services/lookups/schema';
import { modelInput } from '@/lib/services/models/schema';
import { listOf, route } from '../route';

/** What a form looks up about a config that is still being written. */
export const lookupRoutes = [
  route(
    {
      method: 'post',
      path: '/models/price',
      summary: "Look up a model's price",
      needs: 'read',
      body: modelInput,
      response: priceView,
    },
    ({ workspace, body }) => priceOf(workspace, body.model, workspace.outbound),
  ),
  route(
    {
      method: 'post',
      path: '/mcp/tools',
      audit: false,
      summary: "List an MCP server's tools",
      needs: 'edit',
      body: serverInput,
      response: listOf(serverTool),
    },
    async ({ workspace, runtime, body }) => ({
      items: await toolsOfServer(workspace, body.server, runtime.mcp.forWorkspace(workspace.id)),
    }),
  ),
];
