import { z } from 'zod';
import { refuseCrossSite } from '../caller';
import { keyRoute, type Route } from '../route';

const common = { root: true, path: '/mcp', produces: 'text/event-stream', audit: false } as const;
const message = z.unknown().describe('A JSON-RPC message.');

export const mcpRoutes: Route[] = (
  [
    { ...common, method: 'post', summary: 'Use workflows and the editor as MCP tools', body: message },
    { ...common, method: 'get', summary: 'Answers 405, as MCP asks of a server that keeps no sessions' },
  ] as const
).map((spec) =>
  keyRoute(spec, async ({ incoming, outgoing, body, caller, dependencies }) => {
    if (incoming.headers.origin) refuseCrossSite(incoming.headers, dependencies.platform);
    await (await import('./server')).serveMcp(incoming, outgoing, body, { caller, dependencies });
  }),
);
