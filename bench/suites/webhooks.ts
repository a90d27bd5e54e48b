// npm run bench -- webhooks. One step, by the REST route and by each kind of webhook.
import { createHmac } from 'node:crypto';
import { drive, type Exchange, round } from '@/bench/load';
import { startProduct } from '@/bench/product';
import type { ChannelView } from '@/lib/services/channels/schema';
import { line, node, set } from '@/tests/support/flows';

const CLIENTS = 16;
const JSON_TYPE = { 'content-type': 'application/json' };

const saying = (part: string) => (text: string) => {
  if (!text.includes(part)) throw new Error(`Expected ${part} in ${text.slice(0, 300)}`);
};

export async function measureWebhooks(seconds: number): Promise<void> {
  const product = await startProduct('');
  const step = set('a', { v: '{{ begin.body.n }}' });
  const rows: Record<string, unknown> = {};
  let answered = 0;

  async function publish(trigger: ReturnType<typeof node>, last = step) {
    const { id } = await product.call<{ id: string }>('POST', '/workflows', {
      ...line([last]),
      nodes: [trigger, last],
    });
    await product.call('POST', `/workflows/${id}/publish`);
    return id;
  }

  async function hook(proof: string, last = step) {
    const workflowId = await publish(node('begin', 'webhook', { proof }), last);
    const { items } = await product.call<{ items: [ChannelView] }>('GET', `/workflows/${workflowId}/channels`);
    const [{ id, publicId }] = items;
    await product.call('PUT', `/channels/${id}`, { perMinute: 10_000_000 });
    const { secret } = await product.call<{ secret: string }>('GET', `/channels/${id}/secret`);
    return { path: `/hooks/${publicId}`, secret, headers: { ...JSON_TYPE, authorization: `Bearer ${secret}` } };
  }

  async function measure(title: string, path: string, exchange: Exchange, startsRuns = true): Promise<void> {
    const target = { ...product, path };
    const warmUp = await drive(target, exchange, CLIENTS, seconds / 2);
    const cpuBefore = product.cpuMs();
    const { runs, perSecond, p50, p99 } = await drive(target, exchange, CLIENTS, seconds);
    if (startsRuns) answered += warmUp.runs + runs;
    const cpu = round((product.cpuMs() - cpuBefore) / runs);
    rows[title] = { 'per second': round(perSecond), 'CPU ms each': cpu, 'p50 ms': round(p50), 'p99 ms': round(p99) };
  }

  try {
    await measure('REST route', `/api/v1/workflows/${await publish(node('begin', 'start'))}/runs?wait=60`, (n) => ({
      body: JSON.stringify({ input: { body: { n } } }),
      check: saying(`{"v":${n}}`),
    }));

    const plain = await hook('secret');
    const started = saying('"id":"run_');
    await measure('Secret', plain.path, (n) => ({ body: `{"n":${n}}`, headers: plain.headers, check: started }));

    const signed = await hook('github');
    await measure('Signature and de-duplication', signed.path, (n) => {
      const body = `{"n":${n}}`;
      const signature = `sha256=${createHmac('sha256', signed.secret).update(body).digest('hex')}`;
      const headers = { ...JSON_TYPE, 'x-hub-signature-256': signature, 'x-github-delivery': `${n}` };
      return { body, headers, check: started };
    });

    const { path, headers } = await hook('secret', node('a', 'respond', { body: { v: '{{ begin.body.n }}' } }));
    await measure('Respond', path, (n) => ({ body: `{"n":${n}}`, headers, check: saying(`{"v":${n}}`) }));

    const forged = { body: '{}', headers: { ...JSON_TYPE, 'x-hub-signature-256': 'sha256=0' } };
    await measure('Wrong signature', signed.path, () => ({ ...forged, check: saying('UNAUTHORIZED') }), false);

    console.table(rows);
    const { runs } = await product.call<{ runs: number }>('GET', '/usage');
    if (runs !== answered) throw new Error(`${answered} deliveries were accepted, but ${runs} runs are stored.`);
    console.log(`All ${runs} runs are stored.`);
  } finally {
    await product.stop();
  }
}
