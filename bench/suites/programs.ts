// npm run bench -- programs. The OpenAI endpoint and the MCP server of the built product, with a model that answers at once.
import assert from 'node:assert';
import { request } from 'undici';
import { drive, round, type Target } from '@/bench/load';
import { startProduct } from '@/bench/product';
import { line, node, withModel } from '@/tests/support/flows';

const CLIENTS = 16;
const SAMPLES = 1000;
const PROTOCOL = '2026-07-28';

interface Call extends Target {
  body(question: string): unknown;
}

/** Each answer must echo its question. */
const keepBusy = (call: Call, seconds: number) =>
  drive(
    call,
    (n) => ({
      body: JSON.stringify(call.body(`q${n}.`)),
      check: (text) => assert(text.includes(`ECHO:q${n}.`) && !text.includes('"error"'), text),
    }),
    CLIENTS,
    seconds,
  );

/** The sorted times of one client, from each request to the first of the reply's words. */
async function timesToFirstToken({ origin, path, headers, body }: Call): Promise<number[]> {
  const times: number[] = [];
  while (times.length < SAMPLES) {
    const sentAt = performance.now();
    const answer = await request(origin + path, { method: 'POST', headers, body: JSON.stringify(body('q')) });
    let firstMs: number | undefined;
    for await (const bytes of answer.body) if (bytes.includes('ECHO:q')) firstMs ??= performance.now() - sentAt;
    assert(firstMs, `${path} answered ${answer.statusCode} with no reply.`);
    times.push(firstMs);
  }
  return times.sort((a, b) => a - b);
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
      // As the official clients do, whose requests are stored for their retries.
      'x-stainless-retry-count': '0',
    };
    const chat = (stream: boolean): Call => ({
      origin,
      path: '/v1/chat/completions',
      headers,
      body: (content) => ({ model, stream, messages: [{ role: 'user', content }] }),
    });
    const tool = (more: Record<string, string>, _meta?: object): Call => ({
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
      await keepBusy(exchange, seconds / 2);
      const cpuBefore = product.cpuMs();
      const { runs: count, perSecond, p50, p99 } = await keepBusy(exchange, seconds);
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

    const direct = await timesToFirstToken({ ...chat(true), origin: `http://${modelHost}` });
    const through = await timesToFirstToken(chat(true));
    const added = (share: number) => round(Number(through[SAMPLES * share]) - Number(direct[SAMPLES / 2]));
    console.log(`Added before the first token: ${added(0.5)} ms at the median, ${added(0.99)} ms at p99.`);
  } finally {
    await product.stop();
  }
}
