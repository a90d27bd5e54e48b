import { readdirSync, readFileSync } from 'node:fs';

export interface Holdings {
  mb: number;
  handles: number;
  threads: number;
  processes: number;
}

function holdingsOf(pid: string): Holdings[] {
  try {
    const threads = readdirSync(`/proc/${pid}/task`);
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    const kb = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0;
    const handles = readdirSync(`/proc/${pid}/fd`).length;
    return [{ mb: Number(kb) / 1024, handles, threads: threads.length, processes: 1 }, ...children.flatMap(holdingsOf)];
  } catch {
    // It ended while it was being read.
    return [];
  }
}

/** What a process and all that it has started hold now. Memory is resident, so shared pages count once for each. */
export function readTree(pid: number): Holdings {
  const all = holdingsOf(String(pid));
  const sum = (name: keyof Holdings) => all.reduce((total, holdings) => total + holdings[name], 0);
  return { mb: sum('mb'), handles: sum('handles'), threads: sum('threads'), processes: sum('processes') };
}
