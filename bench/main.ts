// npm run bench [-- [modes] workload ...]. BENCH_SECONDS sets the length of each measurement.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { measureChat } from './chat';
import { load } from './load';
import { serveModels } from './models';
import { measureModes } from './modes';
import { startProduct } from './product';
import { measurePrograms } from './programs';
import { workloads } from './workloads';

const SECONDS = Number(process.env.BENCH_SECONDS ?? 6);
const round = (value: number) => Number(value.toPrecision(3));

async function measure(modelHost: string, names: string[]): Promise<void> {
  const product = await startProduct(modelHost);
  try {
    console.log(`Started in ${round(product.startMs)} ms, using ${round(product.memoryMb())} MB.`);
    const rows: Record<string, unknown> = {};
    let answered = 0;
    for (const [name, workload] of Object.entries(workloads(modelHost))) {
      if (names.length > 0 && !names.includes(name)) continue;
      const { id } = await product.call<{ id: string }>('POST', '/workflows', workload.workflow);
      await product.call('POST', `/workflows/${id}/publish`);
      if (workload.cap) await product.call('PUT', `/caps/${id}`, workload.cap);
      const target = { ...product, path: `/api/v1/workflows/${id}/runs?wait=60` };
      const warmUp = await load(target, workload, workload.clients, SECONDS / 2);
      const cpuBefore = product.cpuMs();
      const busy = await load(target, workload, workload.clients, SECONDS);
      const [cpuMs, memoryMb] = [product.cpuMs() - cpuBefore, product.memoryMb()];
      const alone = await load(target, workload, 1, SECONDS / 3);
      answered += warmUp.runs + busy.runs + alone.runs;
      rows[workload.title] = {
        clients: workload.clients,
        'runs/s': round(busy.perSecond),
        'CPU ms/run': round(cpuMs / busy.runs),
        'p50 ms': round(busy.p50),
        'p99 ms': round(busy.p99),
        'p50 ms alone': round(alone.p50),
        MB: round(memoryMb),
      };
    }
    console.table(rows);
    const { runs } = await product.call<{ runs: number }>('GET', '/usage');
    if (runs !== answered) throw new Error(`${answered} runs were answered, but ${runs} are stored.`);
    console.log(`All ${runs} runs are stored.`);
  } finally {
    await product.stop();
  }
}

// The models get a process of their own, so that they do not slow the clients.
if (process.send) {
  process.on('disconnect', () => process.exit());
  process.send(await serveModels());
} else if (process.argv[2] === 'documents') {
  await (await import('./documents')).measureDocuments();
} else if (process.argv[2] === 'knowledge') {
  await (await import('./knowledge')).measureKnowledge();
} else if (process.argv[2] === 'neighbours') {
  await (await import('./neighbours')).measureNeighbours(process.argv.slice(3), SECONDS * 0.75);
} else if (process.argv[2] === 'usage') {
  await (await import('./usage')).measureUsage();
} else if (process.argv[2] === 'webhooks') {
  await (await import('./webhooks')).measureWebhooks(SECONDS);
} else if (process.argv[2] === 'survey') {
  await (await import('./survey')).measureSurvey(process.argv.slice(3));
} else if (process.argv[2] === 'storage') {
  await (await import('./storage')).measureStorage(SECONDS);
} else if (process.argv[2] === 'studio') {
  await (await import('./studio')).measureStudio();
} else {
  const models = fork(import.meta.filename, { execArgv: [] });
  const [modelHost] = await once(models, 'message');
  const names = process.argv.slice(2);
  try {
    if (names[0] === 'chat') await measureChat(modelHost, SECONDS);
    else if (names[0] === 'programs') await measurePrograms(modelHost, SECONDS);
    else if (names[0] === 'tests') await (await import('./test-sets')).measureTestSets(modelHost);
    else if (names[0] === 'soak') await (await import('./soak')).measureSoak(modelHost);
    else if (names[0] === 'scale') await (await import('./scale')).measureScale(modelHost, SECONDS);
    else if (names[0] === 'modes') await measureModes(modelHost, names.slice(1), SECONDS);
    else await measure(modelHost, names);
  } finally {
    models.disconnect();
  }
}
