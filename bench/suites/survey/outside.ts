// The fakes together, as the world outside for the survey of speeds.
import { z } from 'zod';
import { fakeEmbedder } from '@/tests/knowledge/fake-embedder';
import { newServer, saying } from '@/tests/mcp/servers';
import { fakeCompletions } from '@/tests/support/fake-completions';
import { fakeMedia } from '@/tests/support/fake-media';
import { fakeSheets } from '@/tests/support/fake-sheets';
import { fakeSlack } from '@/tests/support/fake-slack';
import { type Received, sendJson, serve } from '@/tests/support/loopback';

export type OutsideCall = Received & { origin: string };

export async function startOutside() {
  /** What the fakes answer with from now on. */
  const given = {
    reply: '',
    page: { type: 'text/html', body: '' },
    picture: Buffer.alloc(0),
    book: { Orders: [] as unknown[][] },
  };
  const servers = {
    chat: await fakeCompletions(() => ({ say: given.reply })),
    embedder: await fakeEmbedder({ dimensions: 768 }),
    media: await fakeMedia((model, response) => {
      if (model !== 'gpt-image-1') return false;
      sendJson(response, { created: 1, data: [{ b64_json: given.picture.toString('base64') }] });
      return true;
    }),
    slack: await fakeSlack(),
    sheets: await fakeSheets(given.book),
    mcp: await newServer((server) =>
      server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, ({ text }) => saying(text)),
    ),
    site: await serve((_, response) =>
      response.writeHead(200, { 'content-type': given.page.type }).end(given.page.body),
    ),
  };
  const all = Object.values(servers);
  return {
    ...servers,
    given,
    /** What all of them have received since this was last asked. */
    takeCalls(): OutsideCall[] {
      for (const kept of [servers.chat.requests, servers.media.requests, servers.embedder.embedded]) kept.length = 0;
      return all.flatMap(({ url, calls }) => calls.splice(0).map((call) => ({ ...call, origin: url })));
    },
    stop: () => Promise.all(all.map((server) => server.stop())),
  };
}
