// A stdio server, old or new as its client likes, that tells its process id and dies on request.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

serveStdio(() => {
  const server = new McpServer({ name: 'fragile', version: '1' });
  server.registerTool('pid', {}, () => ({ content: [{ type: 'text', text: String(process.pid) }] }));
  server.registerTool('die', {}, () => process.exit(1));
  return server;
});
