import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { lacking } from '@/tests/support/cluster';
import { mountDisk } from './disk';
import { type Size, trial } from './trial';

const TITLES = { embedded: 'Embedded, on SQLite', cluster: 'Two processes, with PostgreSQL, Redis and Inngest' };
type Mode = keyof typeof TITLES;
/** Several times what a trial takes on an idle machine. */
const limitMs = ({ runs, faults, approvals }: Size) => 240_000 + 15_000 * faults + 100 * runs + 500 * approvals;

const from = (least: number) => (text: string) => {
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from ${least}.`);
};

const { mode: only, ...size } = new Command('npm run chaos --')
  .description('Runs mixed workflows under faults, on loopback, and fails if any promise is broken.')
  .option('--seed <number>', 'decides the runs, the faults and their order', from(0), 1)
  .option('--runs <count>', 'runs in each mode', from(1), 2000)
  .option('--faults <count>', 'faults in each mode', from(1), 50)
  .option('--approvals <count>', 'approvals given the instant the run waits', from(0), 200)
  .addOption(new Option('--mode <mode>', 'only this mode').choices(Object.keys(TITLES)))
  .parse()
  .opts<Size & { mode?: Mode }>();

async function tryMode(mode: Mode): Promise<boolean> {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-chaos-'));
  const disk = process.env.MILLRACE_CHAOS_OWN_MOUNTS ? mountDisk(folder) : undefined;
  console.log(`\n${TITLES[mode]} (seed ${size.seed}). The logs are in ${folder}, and stay there after a breach.`);
  if (!disk) console.log('Skipped "a full disk", which needs unshare and the right to mount a tmpfs.');
  const watchdog = setTimeout(() => {
    throw new Error('The trial has outlasted its time limit.');
  }, limitMs(size));
  const report = await trial(mode, size, folder, disk);
  clearTimeout(watchdog);
  console.log(`\n${report}`);
  disk?.unmount();
  if (report.breached.length > 0) return false;
  rmSync(folder, { recursive: true });
  return true;
}

// Exiting, unlike dying of the signal, ends the processes that were started.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));

const verdicts: boolean[] = [];
for (const mode of only ? [only] : (Object.keys(TITLES) as Mode[])) {
  const lack = lacking(mode);
  if (lack) console.log(`\nSkipped "${TITLES[mode]}", which ${lack}.`);
  else verdicts.push(await tryMode(mode));
}
const isClean = verdicts.length > 0 && verdicts.every(Boolean);
console.log(isClean ? '\nNo breach.' : verdicts.length > 0 ? '\nBREACHED.' : '\nNothing was tried.');
process.exit(isClean ? 0 : 1);
