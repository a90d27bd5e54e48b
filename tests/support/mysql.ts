import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import mysql from 'mysql2/promise';
import type { Certificate } from './certificate';
import { Daemon, freePorts } from './daemon';

/** A real MySQL on loopback, with one database and its user. Its own character set is not UTF-8, nor its zone UTC. */
export async function startMysql(program: string, certificate: Certificate) {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-mysql-'));
  const [port] = await freePorts(1);
  const socketPath = join(folder, 'socket');
  const common = ['--no-defaults', `--user=${userInfo().username}`, `--datadir=${join(folder, 'data')}`];
  await promisify(execFile)(program, [...common, '--initialize-insecure', '--innodb-flush-method=nosync']);
  const daemon = await new Daemon({
    program,
    args: [
      ...common,
      '--bind-address=127.0.0.1',
      `--port=${port}`,
      `--socket=${socketPath}`,
      '--mysqlx=OFF',
      '--skip-log-bin',
      '--character-set-server=latin1',
      '--default-time-zone=+02:00',
      `--ssl-cert=${certificate.certFile}`,
      `--ssl-key=${certificate.keyFile}`,
    ],
    env: {},
    log: join(folder, 'log'),
    ready: /mysqld: ready for connections/,
  }).start();
  const root = await mysql.createConnection({ socketPath, user: 'root', multipleStatements: true });
  await root.query(
    "CREATE DATABASE shop CHARSET utf8mb4; CREATE USER shop IDENTIFIED BY 'shop-password'; GRANT ALL ON shop.* TO shop",
  );
  await root.end();
  return {
    login: { host: '127.0.0.1', port, database: 'shop', user: 'shop', password: 'shop-password' },
    async stop() {
      await daemon.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
