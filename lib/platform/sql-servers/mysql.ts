import mysql, { type FieldPacket, type ResultSetHeader } from 'mysql2/promise';
import { MillraceError } from '@/lib/errors';
import type { Open, SqlResult } from './types';
import { exactNumber, isoTime } from './values';

const { Types } = mysql;
const CONVERSIONS = new Map<number | undefined, (text: string) => unknown>([
  [Types.LONGLONG, exactNumber],
  [Types.NEWDECIMAL, exactNumber],
  [Types.DATETIME, isoTime],
  [Types.TIMESTAMP, isoTime],
]);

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
  return (typeof value === 'string' ? CONVERSIONS.get(columnType)?.(value) : undefined) ?? value;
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

/** mysql2 sends a number as a double, which LIMIT refuses, and against which a text column is compared as a number. */
const bindable = (value: unknown) => (typeof value === 'number' ? String(value) : (value as string | boolean | null));

export const open: Open = async ({ host, port, database, user, password, tls, ca }, address, socket) => {
  const verifies = tls === 'verify';
  const connection = await mysql
    .createConnection({
      host,
      port,
      database,
      user,
      password,
      stream: socket.connect(port, address).setNoDelay(),
      ...(tls !== 'off' && { ssl: { ca: ca || undefined, rejectUnauthorized: verifies, verifyIdentity: verifies } }),
      // Without TLS, MySQL's usual sign-in needs this. Whoever switches TLS off trusts the network.
      allowPublicKeyRetrieval: tls === 'off',
      flags: ['-LOCAL_FILES'],
      disableEval: true,
      rowsAsArray: true,
      dateStrings: true,
      supportBigNumbers: true,
      bigNumberStrings: true,
    })
    .catch(explain);
  connection.on('error', () => socket.destroy());
  const command = (text: string) => connection.query(text).catch(explain);

  return {
    async begin(writes) {
      // For the session, since DDL would end a transaction that is only itself read-only.
      if (!writes) await command('SET SESSION TRANSACTION READ ONLY');
      await command('START TRANSACTION');
    },
    run: async (text, values) => resultOf(...(await connection.execute(text, values.map(bindable)).catch(explain))),
    commit: () => command('COMMIT'),
    reset: () => connection.reset(),
  };
};
