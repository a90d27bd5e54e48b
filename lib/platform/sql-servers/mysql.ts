import mysql, { type FieldPacket, type ResultSetHeader } from 'mysql2/promise';
import { MillraceError } from '@/lib/errors';
import { parseExactly } from '@/lib/exact-json';
import type { Open, SqlResult } from './types';
import { exactNumber, isoTime } from './values';

const { Types } = mysql;
const CONVERSIONS = new Map<number | undefined, (text: string) => unknown>([
  [Types.LONGLONG, exactNumber],
  [Types.NEWDECIMAL, exactNumber],
  [Types.JSON, parseExactly],
  [Types.DATETIME, isoTime],
  [Types.TIMESTAMP, isoTime],
]);

/** An interrupted SLEEP or GET_LOCK gives a result and no error, so the caller's limit must pass first. */
const AFTER_HANGING_UP_MS = 2000;

/** Too many connections, a lock not had, a deadlock, and a statement out of time. */
const TRANSIENT = new Set([1040, 1205, 1213, 3024]);
/** The server says these as it ends the connection, perhaps after a commit. */
const ENDING = new Set([1053, 1927, 4031]);

function explain(error: { errno?: number; sqlState?: string; sqlMessage?: string }): never {
  const { errno = 0, sqlState, sqlMessage } = error;
  if (sqlMessage === undefined || ENDING.has(errno)) throw error;
  throw new MillraceError('SQL_ERROR', `MySQL said: ${sqlMessage}`, {
    transient: TRANSIENT.has(errno),
    details: { sqlState },
  });
}

function cellOf(value: unknown, { columnType }: FieldPacket): unknown {
  if (Buffer.isBuffer(value))
    return columnType === Types.BIT
      ? exactNumber(BigInt(`0x${value.toString('hex')}`).toString())
      : value.toString('base64');
  if (columnType === Types.FLOAT && typeof value === 'number') return Number(value.toPrecision(6));
  const convert = CONVERSIONS.get(columnType);
  return convert && typeof value === 'string' ? convert(value) : value;
}

function resultOf(answer: unknown, fields: (FieldPacket | FieldPacket[] | undefined)[] | undefined): SqlResult {
  if (!Array.isArray(answer)) {
    const { affectedRows, insertId } = answer as ResultSetHeader;
    return { columns: [], rows: [], count: affectedRows, ...(insertId && { insertId: exactNumber(String(insertId)) }) };
  }
  // CALL gives a list of results, of which the last only says that it has ended.
  if (Array.isArray(fields?.[0])) return resultOf(answer[0], fields[0]);
  const columns = fields as FieldPacket[];
  const rows = (answer as unknown[][]).map((row) => columns.map((column, index) => cellOf(row[index], column)));
  return { columns: columns.map(({ name }) => name), rows, count: rows.length };
}

/** Against a number or a boolean, a text column is compared as a number, so `false` would match every word. */
const bindable = (value: unknown) =>
  typeof value === 'number' || typeof value === 'boolean' ? String(Number(value)) : (value as string | null);

const isWord = (value: string | null): value is string => value !== null && !/^-?\d+(\.\d+)?$/.test(value);

/** Compared with a number, "12abc" counts as 12 and "abc" as 0, and MySQL only warns. Its warning cuts a long text short. */
async function refuseMisread(connection: mysql.Connection, words: string[]): Promise<void> {
  if (words.length === 0) return;
  const [warnings] = await connection.query('SHOW WARNINGS');
  for (const [, , said] of warnings as [string, number, string][]) {
    const read = /^Truncated incorrect (?:DOUBLE|INTEGER|DECIMAL) value: '(.*)'$/s.exec(said)?.[1];
    if (read === undefined || !words.some((word) => word.startsWith(read.slice(0, 30)) && !word === !read)) continue;
    const message = `MySQL would take the text "${read}" for a number. To compare it as text, write CAST(column AS CHAR).`;
    throw new MillraceError('SQL_ERROR', message);
  }
}

const ZONED_TIME = /^(\d{4}-\d\d-\d\dT\d\d:\d\d)(:\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)$/;
const TIME_TYPES = new Set<number | undefined>([Types.DATE, Types.DATETIME, Types.TIMESTAMP]);

/**
 * MySQL reads an offset only after seconds, and UTC only as +00:00. It refuses any other spelling, or drops its zone.
 * The server says where it expects a time, so that a text column gets the text as it is.
 */
async function withReadableTimes(connection: mysql.Connection, text: string, values: (string | null)[]) {
  if (!values.some((value) => ZONED_TIME.test(value ?? ''))) return values;
  const { statement } = (await connection.prepare(text)) as unknown as { statement: { parameters: FieldPacket[] } };
  const respelt = (_: string, minute: string, seconds = ':00', zone = '') =>
    minute + seconds + zone.replace(/Z|-00:00/, '+00:00');
  return values.map((value, index) =>
    value && TIME_TYPES.has(statement.parameters[index]?.columnType) ? value.replace(ZONED_TIME, respelt) : value,
  );
}

export const open: Open = async ({ host, port, database, user, password, tls, ca }, address, socket) => {
  const verifies = tls === 'verify';
  const connection = await mysql
    .createConnection({
      host,
      port,
      database,
      user,
      password,
      // mysql2 gives TLS no IP address. Node then checks the certificate against `_host`, or else against "localhost".
      stream: Object.assign(socket.connect(port, address).setNoDelay(), { _host: host }),
      ...(tls !== 'off' && { ssl: { ca: ca || undefined, rejectUnauthorized: verifies, verifyIdentity: verifies } }),
      // Without TLS, MySQL's usual sign-in needs this. Whoever switches TLS off trusts the network.
      allowPublicKeyRetrieval: tls === 'off',
      flags: ['-LOCAL_FILES'],
      disableEval: true,
      rowsAsArray: true,
      jsonStrings: true,
      dateStrings: true,
      supportBigNumbers: true,
      bigNumberStrings: true,
    })
    .catch(explain);
  connection.on('error', () => socket.destroy());
  const command = (text: string) => connection.query(text).catch(explain);

  return {
    async begin(writes, timeoutMs) {
      // For the session, since DDL would end a transaction that is only itself read-only.
      if (!writes) await command('SET SESSION TRANSACTION READ ONLY');
      // It would go on with a SELECT whose caller has hung up. MariaDB, which lacks the setting, skips the comment.
      const timeLimit = `/*!50708 , max_execution_time = ${timeoutMs + AFTER_HANGING_UP_MS} */`;
      // A reset brings back the server's own character set, in which text would be stored garbled.
      await command(`SET NAMES utf8mb4, autocommit = 0 ${timeLimit}`);
    },
    async run(text, values) {
      const bound = await withReadableTimes(connection, text, values.map(bindable)).catch(explain);
      const result = resultOf(...(await connection.execute(text, bound).catch(explain)));
      await refuseMisread(connection, bound.filter(isWord));
      return result;
    },
    commit: () => command('COMMIT'),
    reset: () => connection.reset(),
  };
};
