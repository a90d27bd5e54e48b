// npm run bench -- programs. The OpenAI endpoint and the MCP server of the built product, with a model that answers at once.
import { Pool } from 'undici';
import { line, node, withModel } from '@/tests/support/flows';
import { startProduct } from './product';

const CLIENTS = 16;
const PROTOCOL = '2026-07-28';
const round = (value: number) => Number(value.toPrecision(3));

interface Exchange {
  origin: string;
  path: string;
  headers: Record<string, string>;
  body(question: string): unknown;
}

/** Each client asks again when it has its answer, which must echo the question. Times are to the echo's arrival. */
async function ask({ origin, path, headers, body }: Exchange, clients: number, seconds: number) {
  const pool = new Pool(origin, { connections: clients });
  const times: number[] = [];
  const began = performance.now();
  let serial = 0;
  async function client(): Promise<void> {
    while (performance.now() < began + seconds * 1000) {
      const question = `q${++serial}.`;
      const sentAt = performance.now();
      const answer = await pool.request({ method: 'POST', path, headers, body: JSON.stringify(body(question)) });
      let text = '';
      let echoedAt: number | undefined;
      for await (const bytes of answer.body) {
        text += bytes;
        if (!echoedAt && text.includes(`ECHO:${question}`)) echoedAt = performance.now();
      }
      if (!echoedAt || text.includes('"error"')) throw new Error(`${path} answered ${text.slice(0, 300)}`);
      times.push(echoedAt - sentAt);
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  const perSecond = (times.length * 1000) / (performance.now() - began);
  await pool.close();
  times.sort((a, b) => a - b);
  const at = (share: number) => times[Math.floor(times.length * share)] ?? Number.NaN;
  return { count: times.length, perSecond, p50: at(0.5), p99: at(0.99) };
}

export async function measurePrograms(modelHost: string, seconds: number): Promise<void> {
  const product = await startProduct(modelHost);
  try {
    async function publish(file: unknown): Promise<string> {
      const { id } = await product.call<{ id: string }>('POST', '/workflows', file);
      await product.call('POST', `/workflows/${id}/publish`);
      return id;
    }
    const carrier = { provider: 'generic-url', baseUrl: `http://${modelHost}/v1`, model: 'instant' };
    const model = await publish(withModel(node('say', 'ai-prompt', { prompt: '{{ begin.message }}' }), carrier));
    await publish(line([node('say', 'message', { text: 'ECHO:{{ begin.message }}' })], { name: 'echo' }));

    const { origin } = product;
    const headers = {
      ...product.headers,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    };
    const chat = (stream: boolean): Exchange => ({
      origin,
      path: '/v1/chat/completions',
      headers,
      body: (content) => ({ model, stream, messages: [{ role: 'user', content }] }),
    });
    const tool = (more: Record<string, string>, _meta?: object): Exchange => ({
      origin,
      path: '/mcp',
      headers: { ...headers, ...more },
      body: (message) => ({
        jsonrpc: '2.0',
        id: 1,
        method: 'tools/call',
        params: { name: 'echo', arguments: { message }, _meta },
      }),
    });
    const exchanges = {
      'Chat completion': chat(false),
      'Chat completion, streamed': chat(true),
      [`MCP tool call, ${PROTOCOL}`]: tool(
        { 'mcp-protocol-version': PROTOCOL, 'mcp-method': 'tools/call', 'mcp-name': 'echo' },
        { 'io.modelcontextprotocol/protocolVersion': PROTOCOL, 'io.modelcontextprotocol/clientCapabilities': {} },
      ),
      'MCP tool call, 2025-11-25': tool({ 'mcp-protocol-version': '2025-11-25' }),
    };

    const rows: Record<string, unknown> = {};
    for (const [title, exchange] of Object.entries(exchanges)) {
      await ask(exchange, CLIENTS, seconds / 2);
      const cpuBefore = product.cpuMs();
      const { count, perSecond, p50, p99 } = await ask(exchange, CLIENTS, seconds);
      const cpuMs = (product.cpuMs() - cpuBefore) / count;
      rows[title] = {
        clients: CLIENTS,
        'calls/s': round(perSecond),
        'CPU ms/call': round(cpuMs),
        'p50 ms': round(p50),
        'p99 ms': round(p99),
      };
    }
    console.table(rows);

    const direct = await ask({ ...chat(true), origin: `http://${modelHost}` }, 1, seconds / 3);
    const through = await ask(chat(true), 1, seconds / 3);
    const added = (ms: number) => round(ms - direct.p50);
    console.log(
      `Added before the first token: ${added(through.p50)} ms at the median, ${added(through.p99)} ms at p99.`,
    );
  } finally {
    await product.stop();
  }
}
