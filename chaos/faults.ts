import { setTimeout as sleep } from 'node:timers/promises';
import { LEASE_MS } from '@/lib/runtime/lease';
import type { Installation } from '@/tests/support/cluster';
import type { Callers, Tenant } from './callers';
import type { Dice } from './dice';
import type { Disk } from './disk';
import { probeFullDisk, probeOutage } from './outage';
import type { Report } from './report';

export interface Scene {
  installation: Installation;
  disk: Disk | undefined;
  dice: Dice;
  callers: Callers;
  report: Report;
  /** A workspace that only the probes use, and its run that waits throughout. */
  bystander: Tenant;
  parked: { runId: string; approvalId: string };
}

interface Fault {
  name: string;
  /** Strikes, and puts right what an operator would. */
  strike(): Promise<void>;
}

/** Time for another process to take the frozen one's runs, and for the person to decide on its writes. */
const PAST_LEASE_MS = 4000;
/** A freeze takes ten times as long as any other fault, so there is one in this many. */
const FREEZE_EVERY = 13;

function quickFaults(scene: Scene): Fault[] {
  const { installation, disk, dice } = scene;
  const { servers, inngest, postgresql } = installation;
  const stayDown = () => sleep(dice.between(0, 1000));
  const killing = (name: string, victims: Pick<(typeof servers)[number], 'start' | 'stop'>[]): Fault => ({
    name,
    async strike() {
      const victim = dice.pick(victims);
      await victim.stop('SIGKILL');
      await stayDown();
      await victim.start();
    },
  });

  const kill = killing('kill -9 of a server', servers);
  const faults = [kill, kill];
  if (inngest) faults.push(killing('kill -9 of Inngest', [inngest]));
  if (postgresql) {
    const restart = async (meanwhile: () => Promise<void>) => {
      // Its fast shutdown, or its immediate one, after which it recovers as from a crash.
      await postgresql.stop(dice.pick(['SIGINT', 'SIGQUIT'] as const));
      await Promise.all([meanwhile(), stayDown()]);
      await postgresql.start();
    };
    faults.push({ name: 'PostgreSQL restarted', strike: () => probeOutage(scene, restart) });
  }
  if (disk) {
    const strike = async () => {
      await probeFullDisk(scene, disk.fill);
      await stayDown();
      await disk.clear();
    };
    faults.push({ name: 'a full disk', strike });
  }
  return faults;
}

/** Every kind of fault that the installation can have, in fixed shares and a seeded order. */
export function planFaults(scene: Scene, count: number): Fault[] {
  const { installation, dice } = scene;
  const quick = quickFaults(scene);
  const freeze: Fault = {
    name: 'a server frozen past its lease',
    async strike() {
      const server = dice.pick(installation.servers);
      server.signal('SIGSTOP');
      await sleep(LEASE_MS + PAST_LEASE_MS);
      server.signal('SIGCONT');
    },
  };
  const freezes = Math.ceil(count / FREEZE_EVERY);
  const plan = Array.from({ length: count }, (_, index) => (index < freezes ? freeze : quick[index % quick.length]));
  return dice.shuffled(plan as Fault[]);
}
