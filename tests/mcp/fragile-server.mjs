// A stdio server, old or new as its client likes, that tells its process id and dies on request.
// `hang` writes that id to a file, and answers only if the file was there before.
import { existsSync, writeFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

serveStdio(() => {
  const server = new McpServer({ name: 'fragile', version: '1' });
  server.registerTool('pid', {}, () => ({ content: [{ type: 'text', text: String(process.pid) }] }));
  server.registerTool('die', {}, () => process.exit(1));
  server.registerTool('hang', {}, () => {
    const [file] = process.argv.slice(2);
    if (existsSync(file)) return { content: [{ type: 'text', text: 'Done' }] };
    writeFileSync(file, String(process.pid));
    return new Promise(() => {});
  });
  return server;
});
