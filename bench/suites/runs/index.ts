import { measureAtRest, measureUnder, round } from '@/bench/load';
import { type Product, startProduct } from '@/bench/product';
import { type Workload, workloads } from '@/bench/workloads';

/** How many times better than n8n each figure should be. */
const TARGETS: Record<string, Record<string, number>> = {
  server: { 'start ms': 5, 'idle MB': 5, 'loaded MB': 3.5 },
  one: { 'runs/s': 80, 'p50 ms alone': 20 },
  twenty: { 'runs/s': 80, 'p50 ms alone': 25 },
  model: { 'runs/s': 25, 'p50 ms alone': 10 },
  agent: { 'runs/s': 18, 'p50 ms alone': 6 },
  loop: { 'runs/s': 20, 'p50 ms alone': 15 },
  slow: { 'runs/s': 8 },
};

export type Figures = Record<string, Record<string, number>>;

async function measureOurs(product: Product, chosen: [string, Workload][], seconds: number): Promise<Figures> {
  const published = [];
  for (const [name, workload] of chosen) published.push({ name, workload, ...(await product.publish(workload)) });
  const idle = await measureAtRest(product);
  const figures: Figures = {};
  let answered = 0;
  let loaded = 0;
  for (const { name, workload, target, exchange } of published) {
    const { runs, ...row } = await measureUnder(product, target, exchange, workload.clients, seconds);
    figures[name] = row;
    answered += runs;
    loaded = row.MB;
  }
  const { runs } = await product.call<{ runs: number }>('GET', '/usage');
  if (runs !== answered) throw new Error(`${answered} runs were answered, but ${runs} are stored.`);
  console.table(Object.fromEntries(chosen.map(([name, { title }]) => [title, figures[name]])));
  console.log(`Started in ${round(product.startMs)} ms, and rested in ${idle} MB. All ${runs} runs are stored.`);
  return { ...figures, server: { 'start ms': round(product.startMs), 'idle MB': idle, 'loaded MB': loaded } };
}

function compare(ours: Figures, theirs: Figures) {
  return Object.entries(TARGETS).flatMap(([name, targets]) =>
    Object.entries(targets).flatMap(([figure, target]) => {
      const [millrace, n8n] = [ours[name]?.[figure], theirs[name]?.[figure]];
      if (!millrace || !n8n) return [];
      const times = round(figure === 'runs/s' ? millrace / n8n : n8n / millrace);
      return { figure: `${name}: ${figure}`, millrace, n8n, 'times better': times, target, met: times >= target };
    }),
  );
}

/** The workloads over the REST API, and then on n8n if N8N_DIR names a folder that has it. */
export async function measureRuns(modelHost: string, names: string[], seconds: number): Promise<void> {
  const chosen = Object.entries(workloads(modelHost)).filter(([name]) => names.length === 0 || names.includes(name));
  const product = await startProduct(modelHost);
  const ours = await measureOurs(product, chosen, seconds).finally(product.stop);
  if (!process.env.N8N_DIR) return;
  const { measurePeer } = await import('./peer');
  console.table(compare(ours, await measurePeer(process.env.N8N_DIR, modelHost, chosen, seconds)));
}
