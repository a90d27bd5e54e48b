import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { until } from './until';

const START_MS = 60_000;

export interface Command extends Pick<SpawnOptions, 'cwd' | 'uid' | 'gid'> {
  program: string;
  args: string[];
  env: Record<string, string | undefined>;
  /** The file that gets all it prints. */
  log: string;
  /** Matches the line by which it says that it is serving. */
  ready: RegExp;
  /** Ends it at once, with any children of its own. */
  fatal?: NodeJS.Signals;
}

const running = new Set<Daemon>();
process.on('exit', () => {
  for (const daemon of running) void daemon.stop();
});

/** A program that can be stopped and started again, and that ends when this process does. */
export class Daemon {
  /** How it ended, each time that it did so unasked. */
  readonly crashes: string[] = [];
  /** What `ready` matched, while it is up. */
  greeting: RegExpExecArray | null = null;
  private child: ChildProcess | undefined;
  private stopping = false;

  constructor(private readonly command: Command) {}

  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** Does nothing to one that is up. */
  async start(): Promise<this> {
    const { program, args, env, log, ready, fatal: _, ...options } = this.command;
    if (this.child) return this;
    const child = spawn(program, args, {
      ...options,
      env: env as NodeJS.ProcessEnv,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    await once(child, 'spawn');
    this.child = child;
    this.stopping = false;
    running.add(this);
    let said = '';
    const hear = (line: string) => {
      said = line;
      appendFileSync(log, `${line}\n`);
      this.greeting ??= ready.exec(line);
    };
    for (const output of [child.stdout, child.stderr]) createInterface(output as Readable).on('line', hear);
    child.on('close', (code, signal) => {
      if (!this.stopping) this.crashes.push(`${signal ?? `exit code ${code}`}: ${said}`);
      this.child = undefined;
      this.greeting = null;
      running.delete(this);
    });
    await until(() => this.greeting || !this.child, `${program} to start`, START_MS);
    if (!this.child) throw new Error(`${program} did not start. It ended with ${this.crashes.at(-1)}`);
    return this;
  }

  signal(signal: NodeJS.Signals): void {
    this.child?.kill(signal);
  }

  async stop(signal = this.command.fatal ?? 'SIGKILL'): Promise<void> {
    if (!this.child) return;
    this.stopping = true;
    this.signal(signal);
    await once(this.child, 'close');
  }
}

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}
