import { statfs } from 'node:fs/promises';
import type { Platform } from '@/lib/platform';
import { newId } from '@/lib/platform/ids';
import type { Services } from '@/lib/services';
import type { HealthView } from '@/lib/services/operator/schema';

type Verdict = [status: HealthView['checks'][number]['status'], detail: string];
type Check = (platform: Platform, services: Services) => Verdict | Promise<Verdict>;

const GIB = 2 ** 30;
const OVERDUE_MS = 60_000;
const RUNS = `SELECT "status", COUNT(*) AS "count", MIN("dueAt") AS "dueAt" FROM "Run" WHERE "dueAt" >= ?
  GROUP BY "status"`;

async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return Math.ceil(performance.now() - began);
}

const CHECKS: Record<string, Check> = {
  async Database({ settings, database }) {
    const took = await millisecondsOf(() => database.sql.query('SELECT 1', []));
    return [took > 500 ? 'warning' : 'ok', `${settings.databaseUrl ? 'PostgreSQL' : 'SQLite'} answered in ${took} ms.`];
  },

  async Runs({ settings, database }) {
    const groups = await database.sql.query<{ status: string; count: number; dueAt: number }>(RUNS, [new Date(0)]);
    const count = (status: string) => groups.find((group) => group.status === status)?.count ?? 0;
    const driver = settings.inngest ? 'Inngest' : 'this server';
    const detail = `${count('running')} running, ${count('queued')} queued and ${count('waiting')} waiting for a time, driven by ${driver}.`;
    const lateMs = Date.now() - Math.min(...groups.map(({ dueAt }) => dueAt));
    if (lateMs <= OVERDUE_MS) return ['ok', detail];
    return ['warning', `${detail} One has been due for ${Math.round(lateMs / 60_000)} min.`];
  },

  async Files({ settings, files }) {
    const [folder, id] = ['health-check', newId('file')];
    const took = await millisecondsOf(() =>
      files.put(folder, id, Buffer.from(id)).then(() => files.remove(folder, id)),
    );
    return ['ok', `A file was written to the ${settings.bucket ? 'bucket' : 'data folder'} and removed in ${took} ms.`];
  },

  async Disk({ settings }) {
    const { bavail, blocks, bsize } = await statfs(settings.dataDir);
    const [free, total] = [(bavail * bsize) / GIB, (blocks * bsize) / GIB];
    const status = free < 0.25 ? 'failing' : free < 2 ? 'warning' : 'ok';
    return [status, `${free.toFixed(1)} of ${total.toFixed(1)} GiB are free in the data folder.`];
  },

  async Mail(_, { mail }) {
    const { server, waiting, failures } = await mail.describe();
    if (!server) return ['warning', 'No mail server is set, so no invitation, password reset or alert is mailed.'];
    const stuck = failures.find(({ retryAt }) => retryAt);
    if (stuck) return ['failing', `${waiting} waiting. ${stuck.error}`];
    return ['ok', `Sent through ${server.host}. ${waiting} waiting.`];
  },

  'Public address': ({ settings: { publicUrl } }) =>
    publicUrl
      ? ['ok', publicUrl]
      : ['warning', 'MILLRACE_PUBLIC_URL is not set, so mailed links lead to the address that the server listens on.'],

  async Erasures({ database }) {
    const rows = await database.sql.query<{ name: string; error: string | null }>(
      'SELECT "name", "error" FROM "Erasure"',
      [],
    );
    const stuck = rows.filter(({ error }) => error).map(({ name, error }) => `${name}: ${error}`);
    if (stuck.length > 0) return ['failing', stuck.join(' ')];
    return [
      'ok',
      rows.length > 0 ? `Still being checked: ${rows.map(({ name }) => name).join(', ')}.` : 'None is under way.',
    ];
  },

  Process() {
    const [hours, mebibytes] = [process.uptime() / 3600, process.memoryUsage.rss() / 2 ** 20];
    return ['ok', `Node ${process.versions.node}, up for ${hours.toFixed(1)} h, using ${Math.round(mebibytes)} MiB.`];
  },
};

/** As the process that is asked sees it. A check that throws is a failing one. */
export async function checkHealth(platform: Platform, services: Services): Promise<HealthView> {
  const checks: HealthView['checks'] = [];
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      const [status, detail] = await check(platform, services);
      checks.push({ name, status, detail });
    } catch (error) {
      checks.push({ name, status: 'failing', detail: (error as Error).message });
    }
  }
  return { checks };
}
