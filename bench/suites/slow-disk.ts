import { drive, round } from '@/bench/load';
import { startProduct } from '@/bench/product';
import { workloads } from '@/bench/workloads';

const CLIENTS = 64;
const SYNCS = 'fsync,fdatasync';
/** Stops the server at its syncs alone, and holds each for 3 ms more. */
const SLOW_DISK = `strace -D -f --seccomp-bpf -qq -o /dev/null -e trace=${SYNCS} -e inject=${SYNCS}:delay_exit=3000`;

async function measure(modelHost: string, seconds: number, launcher: string[]) {
  const product = await startProduct(modelHost, {}, launcher);
  try {
    const rows = [];
    for (const [name, workload] of Object.entries(workloads(modelHost))) {
      if (name !== 'one' && name !== 'model') continue;
      const { target, exchange } = await product.publish(workload);
      await drive(target, exchange, CLIENTS, seconds / 2);
      const { perSecond } = await drive(target, exchange, CLIENTS, seconds);
      rows.push({ title: workload.title, perSecond, alone: (await drive(target, exchange, 1, seconds / 6)).p50 });
    }
    return rows;
  } finally {
    await product.stop();
  }
}

/** Throughput on this disk, and on one that syncs as slowly as a cloud's. */
export async function measureSlowDisk(modelHost: string, seconds: number): Promise<void> {
  const usual = await measure(modelHost, seconds, []);
  const slow = await measure(modelHost, seconds, SLOW_DISK.split(' '));
  console.table(
    slow.map(({ title, perSecond, alone }, index) => ({
      workload: title,
      'runs/s': round(usual[index]?.perSecond ?? 0),
      'with 3 ms a sync': round(perSecond),
      share: round(perSecond / (usual[index]?.perSecond ?? 0)),
      target: 0.5,
      'p50 ms alone': round(alone),
    })),
  );
}
