import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const HEARTBEAT_MS = 1000;
/** A claim this old belongs to a dead process, even if another process has its id by now. */
const STALE_MS = 60_000;

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code === 'EPERM';
  }
}

function isHeld(folder, claim) {
  const stats = statSync(join(folder, claim), { throwIfNoEntry: false });
  return stats !== undefined && Date.now() - stats.mtimeMs < STALE_MS && isAlive(Number.parseInt(claim, 10));
}

/**
 * Runs `work` while no other caller does. Each writes a claim and then looks for others', so two can both back off but
 * never both go on. A killed process's claim is ignored, so there is no lock to break.
 */
export async function withLock(folder, work) {
  mkdirSync(folder, { recursive: true });
  const mine = `${process.pid}-${crypto.randomUUID()}`;
  const claim = () => writeFileSync(join(folder, mine), String(Date.now()));
  const withdraw = () => rmSync(join(folder, mine), { force: true });

  for (claim(); readdirSync(folder).some((other) => other !== mine && isHeld(folder, other)); claim()) {
    withdraw();
    await sleep(50 + Math.random() * 200);
  }
  const heartbeat = setInterval(claim, HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    withdraw();
  }
}
