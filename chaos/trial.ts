import { setTimeout as sleep } from 'node:timers/promises';
import { openDatabase, type Sql } from '@/lib/platform/database';
import { readSettings } from '@/lib/platform/settings';
import { type Installation, type Mode, startInstallation } from '@/tests/support/cluster';
import { createWorkspace } from '@/tests/support/server-process';
import { audit, readDatabase } from './audit';
import { Callers, type Tenant } from './callers';
import { dice } from './dice';
import type { Disk } from './disk';
import { planFaults, type Scene } from './faults';
import { approveInstantly } from './instant-approvals';
import { parkRun } from './outage';
import { Report } from './report';
import { wrongSums } from './sums';
import { type Kind, type Workload, workloads } from './workloads';
import { startWorld } from './world';

export interface Size {
  seed: number;
  runs: number;
  faults: number;
  approvals: number;
}

const TENANTS = 3;
/** Each fault's share of the runs is ordered within this time, and the fault falls in the second half of it. */
const WAVE_MS = 1200;
/** A run that has not ended this long after the last fault is stuck. */
const RECOVERY_MS = 120_000;

async function createTenant({ settings, url }: Installation, kinds: Record<Kind, Workload>): Promise<Tenant> {
  const workspace = await createWorkspace(settings, url);
  const published = Object.entries(kinds).map(async ([kind, { workflow }]) => [
    kind,
    await workspace.publish(workflow),
  ]);
  return { ...workspace, workflows: Object.fromEntries(await Promise.all(published)) };
}

async function storm(scene: Scene, tenants: Tenant[], { seed, runs, faults }: Size): Promise<void> {
  const { installation, callers, report } = scene;
  const orders = dice(seed, 'orders');
  let ordered = 0;
  for (const [index, fault] of planFaults(scene, faults).entries()) {
    for (; ordered < (runs * (index + 1)) / faults; ordered++) {
      const tenant = orders.pick(tenants);
      const kind = orders.pick(Object.keys(tenant.workflows) as Kind[]);
      const [order, key, wait] = [{ tenant, kind, seconds: orders.between(1, 6) }, `${ordered}`, orders.pick([0, 2])];
      setTimeout(() => callers.order(order, key, wait), orders.between(0, WAVE_MS));
    }
    await sleep(orders.between(WAVE_MS / 2, WAVE_MS));
    console.error(`  ${index + 1}/${faults} ${fault.name}`);
    await fault.strike();
    report.count(`faults: ${fault.name}`);
    // As their supervisors would. A full disk can bring PostgreSQL down, for one.
    for (const part of [installation.postgresql, installation.inngest, ...installation.servers]) await part?.start();
  }
  await sleep(WAVE_MS);
}

async function recovery({ callers, parked, report }: Scene, sql: Sql): Promise<void> {
  const began = Date.now();
  const open = () => sql.query('SELECT 1 FROM "Run" WHERE "endedAt" IS NULL AND "id" <> ? LIMIT 1', [parked.runId]);
  while (Date.now() < began + RECOVERY_MS && (callers.unanswered > 0 || (await open()).length > 0)) await sleep(250);
  if (callers.unanswered > 0) report.breach('wrong answers to callers', `${callers.unanswered} never got their runs`);
  report.count('seconds: from the last fault until all had ended', Math.round((Date.now() - began) / 1000));
}

/** One installation, from its start through the instant approvals and the faults to the audit. */
export async function trial(mode: Mode, size: Size, folder: string, disk: Disk | undefined): Promise<Report> {
  const began = Date.now();
  const report = new Report();
  const world = await startWorld(dice(size.seed, 'world'));
  const kinds = workloads(world.host);
  const callers = new Callers(world, report);
  const settings = { MILLRACE_ALLOW_HOSTS: world.host };
  const installation = await startInstallation(mode, { folder, disk: disk?.path, settings });
  try {
    const bystander = await createTenant(installation, kinds);
    const tenants = await Promise.all(Array.from({ length: TENANTS }, () => createTenant(installation, kinds)));
    const parked = await parkRun(bystander);
    const scene = { installation, disk, dice: dice(size.seed, 'faults'), callers, report, bystander, parked };

    await approveInstantly(scene, size.approvals);
    for (const tenant of [bystander, ...tenants]) void callers.watchInbox(tenant, parked.approvalId);
    await storm(scene, tenants, size);

    const database = await openDatabase(readSettings(installation.settings));
    try {
      await recovery(scene, database.sql);
      audit({ ...(await readDatabase(database.sql, parked.runId)), accepted: callers.accepted, world }, kinds, report);
      for (const detail of await wrongSums(database.sql)) report.breach('ledger mismatches', detail);
    } finally {
      await database.close();
    }
    for (const crash of installation.servers.flatMap(({ crashes }) => crashes))
      report.breach('servers that died unasked', crash);
    report.count('seconds: in all', Math.round((Date.now() - began) / 1000));
    return report;
  } finally {
    callers.leave();
    await installation.stop();
    world.stop();
  }
}
