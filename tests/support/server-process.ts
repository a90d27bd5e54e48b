import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { client } from './client';
import { Daemon } from './daemon';

export type Settings = Record<string, string>;

/** Nothing else comes from the shell, where a DATABASE_URL might name someone's real database. */
export const environment = (settings: Settings) => ({ PATH: process.env.PATH, PORT: '0', ...settings });

/** The bundled server in a process of its own, on a port that the system picks at each start. */
export class ServerProcess extends Daemon {
  /** `launcher` is a command that becomes the one given after it. */
  constructor(settings: Settings, log: string, entry = 'dist/server.js', launcher: string[] = []) {
    const [program = '', ...args] = [...launcher, process.execPath, ...process.execArgv, entry];
    const ready = /"url":"([^"]+)".*Millrace is ready/;
    super({ program, args, env: environment(settings), log, ready });
  }

  /** Empty while it is down. */
  get url(): string {
    return this.greeting?.[1] ?? '';
  }
}

/** Makes a workspace with the bundled CLI, and gives a client for it. */
export async function createWorkspace(settings: Settings, url: () => string) {
  const args = ['dist/cli.js', 'workspace', 'create', 'Tests', '--json'];
  const env = environment(settings) as unknown as NodeJS.ProcessEnv;
  const { workspaceId, apiKey } = JSON.parse((await promisify(execFile)(process.execPath, args, { env })).stdout);
  const headers = { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' };
  return { id: workspaceId as string, headers, ...client(url, headers) };
}

export type Workspace = Awaited<ReturnType<typeof createWorkspace>>;
