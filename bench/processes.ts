// What processes use, as Linux's /proc tells it.
import { readdirSync, readFileSync } from 'node:fs';
import type { Daemon } from '@/tests/support/daemon';

const CLOCK_TICK_MS = 10;

const proc = (pid: unknown, name: string) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
const residentMb = (pid: unknown) => Number(/VmRSS:\s*(\d+)/.exec(proc(pid, 'status'))?.[1] ?? 0) / 1024;

export interface Holdings {
  mb: number;
  handles: number;
  threads: number;
  processes: number;
}

function holdingsOf(pid: string): Holdings[] {
  try {
    const threads = readdirSync(`/proc/${pid}/task`);
    const children = proc(pid, `task/${pid}/children`).match(/\d+/g) ?? [];
    const handles = readdirSync(`/proc/${pid}/fd`).length;
    return [{ mb: residentMb(pid), handles, threads: threads.length, processes: 1 }, ...children.flatMap(holdingsOf)];
  } catch {
    // It ended while it was being read.
    return [];
  }
}

/** What a process and all that it has started hold now. Memory is resident, so shared pages count once for each. */
export function readTree(pid: number | undefined): Holdings {
  const all = holdingsOf(String(pid));
  const sum = (name: keyof Holdings) => all.reduce((total, holdings) => total + holdings[name], 0);
  return { mb: sum('mb'), handles: sum('handles'), threads: sum('threads'), processes: sum('processes') };
}

export function gaugesOf(daemon: Daemon) {
  return {
    /** User and system time, of all threads. */
    cpuMs(): number {
      const [user, system] = proc(daemon.pid, 'stat').replace(/.*\) /, '').split(' ').slice(11, 13);
      return (Number(user) + Number(system)) * CLOCK_TICK_MS;
    },
    memoryMb: () => residentMb(daemon.pid),
    /** With the processes that it has started. */
    familyMemoryMb: () => readTree(daemon.pid).mb,
  };
}

export type Gauges = ReturnType<typeof gaugesOf>;
