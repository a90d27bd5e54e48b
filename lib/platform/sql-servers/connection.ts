import { Socket } from 'node:net';
import { MillraceError } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';
import { connectionFailed } from '../outbound';
import type { Session, SqlServer } from './types';

const CONNECT_MS = 10_000;
const WATCH_MS = 20;

const DIALECTS = { postgresql: () => import('./postgresql'), mysql: () => import('./mysql') };

const tooLarge = () =>
  new MillraceError(
    'RESULT_TOO_LARGE',
    `The result is larger than ${formatBytes(LIMITS.sqlResultBytes)}. Add a LIMIT, or select fewer columns.`,
  );

/** A session, with a bound on the time and the bytes that its server can take. */
export class Connection {
  private readonly socket = new Socket().on('error', () => {});
  session!: Session;

  static async open(server: SqlServer, address: string): Promise<Connection> {
    const { open } = await DIALECTS[server.engine]();
    const connection = new Connection();
    try {
      connection.session = await connection.within(CONNECT_MS, () => open(server, address, connection.socket));
      return connection;
    } catch (error) {
      connection.close();
      throw error instanceof MillraceError ? error : connectionFailed(server.host, error);
    }
  }

  close(): void {
    this.socket.destroy();
  }

  /** Hangs up when the time or the size limit passes, or the signal aborts. */
  async within<Result>(ms: number, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const [deadline, mostBytes] = [Date.now() + ms, this.socket.bytesRead + LIMITS.sqlResultBytes];
    const objection = () => {
      if (signal?.aborted) return signal.reason;
      if (this.socket.bytesRead > mostBytes) return tooLarge();
      return Date.now() > deadline && new Error(`no answer within ${ms / 1000} s`);
    };
    let watch: NodeJS.Timeout | undefined;
    const stopped = new Promise<never>((_, reject) => {
      watch = setInterval(() => {
        const reason = objection();
        if (!reason) return;
        reject(reason);
        this.close();
      }, WATCH_MS);
    });
    try {
      const result = await Promise.race([work(), stopped]);
      if (this.socket.bytesRead > mostBytes) throw tooLarge();
      return result;
    } finally {
      clearInterval(watch);
    }
  }
}
