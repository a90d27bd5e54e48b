// Installations made of real processes on loopback, each with its own PostgreSQL, Redis and Inngest where it needs them.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, chownSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Daemon, freePorts } from './daemon';
import { onPath } from './on-path';
import { startProxy } from './proxy';
import { ServerProcess, type Settings } from './server-process';

/** One process on SQLite, one on PostgreSQL, or two with Inngest. */
export type Mode = 'embedded' | 'postgresql' | 'cluster';

export interface Installation {
  settings: Settings;
  servers: ServerProcess[];
  /** Where callers go: the only server, or the proxy. */
  url(): string;
  postgresql?: Daemon;
  inngest?: Daemon & { url: string };
  stop(): Promise<void>;
}

interface Options {
  /** An empty folder for the logs and all else. */
  folder: string;
  /** An empty folder for the databases, if they are to lie apart. */
  disk?: string;
  settings?: Settings;
  /** Hears every body that the servers send to Inngest or answer it with. */
  overhear?: (body: string) => void;
}

type Program = 'postgres' | 'redis-server' | 'inngest';
const NEEDS: Record<Mode, Program[]> = {
  embedded: [],
  postgresql: ['postgres'],
  cluster: ['postgres', 'redis-server', 'inngest'],
};
const find = (program: Program) => (program === 'inngest' && process.env.INNGEST_BIN) || onPath(program) || '';

/** Why a mode cannot run on this machine, if it cannot. */
export function lacking(mode: Mode): string | undefined {
  const absent = NEEDS[mode].filter((program) => !find(program));
  if (absent.length === 0) return undefined;
  return `needs ${absent.join(', ')} on the PATH${absent.includes('inngest') ? ' (or INNGEST_BIN set to its path)' : ''}`;
}

const NOBODY = 65_534;
const words = (text: string) => text.split(/\s+/);

async function createPostgresql(folder: string, disk: string) {
  const program = realpathSync(find('postgres'));
  const cwd = join(disk, 'postgresql');
  mkdirSync(cwd, { mode: 0o700 });
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) {
    for (const above of [folder, disk]) chmodSync(above, 0o711);
    chownSync(cwd, NOBODY, NOBODY);
  }
  const initdb = words('--pgdata . --username postgres --auth trust --encoding UTF8 --locale C --no-sync');
  execFileSync(join(dirname(program), 'initdb'), initdb, { cwd, ...user, stdio: 'pipe' });
  execFileSync(program, words('--single -D . postgres'), {
    cwd,
    ...user,
    stdio: 'pipe',
    input: 'CREATE DATABASE inngest',
  });

  const [port] = await freePorts(1);
  const daemon = new Daemon({
    program,
    args: words(`-D . -h 127.0.0.1 -p ${port} -c unix_socket_directories= -c max_wal_size=128MB`),
    cwd,
    ...user,
    env: {},
    log: join(folder, 'postgresql.log'),
    ready: /ready to accept connections/,
    fatal: 'SIGQUIT',
  });
  return Object.assign(daemon, { url: `postgresql://postgres@127.0.0.1:${port}` });
}

async function createInngest(folder: string, postgresqlUrl: string) {
  const [redisPort, port, gateway, gatewayGrpc, executorGrpc] = await freePorts(5);
  const keys = {
    INNGEST_EVENT_KEY: randomBytes(16).toString('hex'),
    INNGEST_SIGNING_KEY: randomBytes(32).toString('hex'),
  };
  const redis = new Daemon({
    program: find('redis-server'),
    args: [...words(`--bind 127.0.0.1 --port ${redisPort} --save`), ''],
    cwd: folder,
    env: {},
    log: join(folder, 'redis.log'),
    ready: /Ready to accept connections/,
  });
  const inngest = new Daemon({
    program: find('inngest'),
    args: words(`start --no-ui --host 127.0.0.1 --port ${port} --connect-gateway-port ${gateway}
      --connect-gateway-grpc-port ${gatewayGrpc} --connect-executor-grpc-port ${executorGrpc}
      --postgres-uri ${postgresqlUrl}/inngest?sslmode=disable --postgres-max-open-conns 20
      --redis-uri redis://127.0.0.1:${redisPort}`),
    env: { ...keys, HOME: folder, DO_NOT_TRACK: '1', INNGEST_NO_UPDATE_NOTIFIER: '1' },
    log: join(folder, 'inngest.log'),
    ready: /starting server/,
  });
  return { redis, inngest: Object.assign(inngest, { url: `http://127.0.0.1:${port}` }), keys };
}

export async function startInstallation(mode: Mode, options: Options): Promise<Installation> {
  const { folder, disk = folder, overhear } = options;
  const settings: Settings = { MILLRACE_DATA_DIR: join(disk, 'data'), ...options.settings };
  const servers: ServerProcess[] = [];
  const parts: { stop(): Promise<void> }[] = [];
  const installation: Installation = {
    settings,
    servers,
    url: () => servers[0]?.url ?? '',
    async stop() {
      for (const part of parts.splice(0).reverse()) await part.stop();
    },
  };
  function own<Part extends (typeof parts)[number]>(part: Part): Part {
    parts.push(part);
    return part;
  }

  try {
    if (mode !== 'embedded') {
      const postgresql = own(await createPostgresql(folder, disk));
      installation.postgresql = await postgresql.start();
      settings.DATABASE_URL = `${postgresql.url}/postgres`;
      if (mode === 'cluster') {
        const { redis, inngest, keys } = await createInngest(folder, postgresql.url);
        await own(redis).start();
        installation.inngest = await own(inngest).start();
        const proxy = own(
          await startProxy(
            servers,
            ({ path, answer }) => path.startsWith('/api/inngest') && overhear?.(String(answer)),
          ),
        );
        const tap = overhear && own(await startProxy([inngest], ({ body }) => overhear(String(body))));
        Object.assign(settings, keys, { INNGEST_BASE_URL: (tap ?? inngest).url, INNGEST_SERVE_ORIGIN: proxy.url });
        installation.url = () => proxy.url;
      }
    }
    for (const name of mode === 'cluster' ? ['first', 'second'] : ['server'])
      servers.push(own(new ServerProcess(settings, join(folder, `${name}.log`))));
    await Promise.all(servers.map((server) => server.start()));
    return installation;
  } catch (error) {
    await installation.stop();
    throw error;
  }
}
