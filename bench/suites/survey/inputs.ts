// Seeded inputs. BENCH_SEED gives others.
import { createCipheriv } from 'node:crypto';
import { randomFrom, textOf } from '@/bench/corpus';
import type { WorkflowFile, WorkflowNode } from '@/lib/graph/workflow';
import { line, node, set } from '@/tests/support/flows';

const SEED = Number(process.env.BENCH_SEED ?? 1) * 1_000_000;
const CITIES = ['Kraków', 'Lisbon', 'Oslo', 'São Paulo', 'Nairobi', 'Osaka', 'Quito'];

export const times = <Item>(length: number, make: (n: number) => Item) => Array.from({ length }, (_, n) => make(n));

export const words = (count: number, n = 0) => textOf(SEED + n, count).replace(/^\d+ /, '');

/** Paragraphs of four sentences and about 400 characters. */
export const paragraphs = (count: number) =>
  times(count, (p) => times(4, (s) => `The ${words(14, p * 4 + s)}.`).join(' '));

export const prose = (count: number) => paragraphs(count).join('\n\n');

export const page = (count: number) =>
  `<!doctype html><html><head><title>Report</title></head><body><nav><a href="/">Home</a></nav><article>${paragraphs(
    count,
  )
    .map((text, n) => `<h2>Part ${n}</h2><p>${text} <a href="/more/${n}">More</a></p>`)
    .join('')}</article></body></html>`;

export function orders(count: number) {
  const random = randomFrom(SEED);
  return times(count, (id) => ({
    id,
    customer: `${words(1, Math.floor(random() * count))}@example.com`,
    city: CITIES[Math.floor(random() * CITIES.length)] as string,
    amount: Math.floor(random() * 1e6),
    paid: random() < 0.7,
    note: words(6, id),
  }));
}

/** Bytes that do not compress, behind a file's mark. */
export const noise = (kilobytes: number, mark = '') =>
  Buffer.concat([
    Buffer.from(mark, 'hex'),
    createCipheriv('aes-128-ctr', Buffer.alloc(16, `${SEED}`), Buffer.alloc(16)).update(Buffer.alloc(kilobytes * 1000)),
  ]);

export const picture = (kilobytes: number) => noise(kilobytes, '89504e470d0a1a0a');

export const only = (type: string, config: WorkflowNode['config'] = {}) => line([node('it', type, config)]);

export const firedBy = (type: string, config: WorkflowNode['config'], file: WorkflowFile): WorkflowFile => ({
  ...file,
  nodes: [node('begin', type, config), ...file.nodes.slice(1)],
});

/** A workflow of so many steps, which hands on `begin.text` and its count of steps as one text. */
export function chain(steps: number, name = 'Flow', remark = ''): WorkflowFile {
  const counting = times(steps - 1, (n) =>
    set(`s${n}`, { count: n ? `{{ s${n - 1}.count + 1 }}` : 2, note: `${words(8, n)}${n % 5 ? '' : remark}` }),
  );
  return line([...counting, node('say', 'message', { text: `{{ begin.text }} in {{ s${steps - 2}.count }}` })], {
    name,
  });
}
