import { isIP } from 'node:net';
import pg from 'pg';
import { MillraceError } from '@/lib/errors';
import { parseExactly } from '@/lib/exact-json';
import type { Open } from './types';
import { exactNumber, isoTime } from './values';

type Parse = (text: string) => unknown;

const { builtins, getTypeParser } = pg.types;
const asText: Parse = (text) => text;
const byDefault = (type: number): Parse => getTypeParser(type);
const float: Parse = (text) => (Number.isFinite(Number(text)) ? Number(text) : text);
const TEXT_ARRAY = 1009;

/** A type, its array's type, and how it becomes JSON. All others stay as the server spells them. */
const TYPES: [number, number, Parse][] = [
  [builtins.BOOL, 1000, byDefault(builtins.BOOL)],
  [builtins.INT2, 1005, Number],
  [builtins.INT4, 1007, Number],
  [builtins.INT8, 1016, exactNumber],
  [builtins.NUMERIC, 1231, exactNumber],
  [builtins.FLOAT4, 1021, float],
  [builtins.FLOAT8, 1022, float],
  [builtins.JSON, 199, parseExactly],
  [builtins.JSONB, 3807, parseExactly],
  [builtins.TIMESTAMP, 1115, isoTime],
  [builtins.TIMESTAMPTZ, 1185, isoTime],
  [builtins.BYTEA, 1001, (text) => (byDefault(builtins.BYTEA)(text) as Buffer).toString('base64')],
  [builtins.DATE, 1182, asText],
  [builtins.TEXT, TEXT_ARRAY, asText],
  [builtins.VARCHAR, 1015, asText],
  [builtins.UUID, 2951, asText],
];

const deep = (parse: Parse, value: unknown): unknown =>
  Array.isArray(value) ? value.map((item) => deep(parse, item)) : value === null ? null : parse(value as string);

const PARSERS = new Map(
  TYPES.flatMap(([type, array, parse]): [number, Parse][] => [
    [type, parse],
    [array, (text) => deep(parse, byDefault(TEXT_ARRAY)(text))],
  ]),
);

/** Conflicts between transactions, a want of resources, a lock not had, and a statement out of time. */
const TRANSIENT = /^(40|53|55P03|57014|57P03)/;

function explain(error: unknown): never {
  if (!(error instanceof pg.DatabaseError)) throw error;
  const { code = '', message, detail, hint } = error;
  // The server says these as it ends the connection, perhaps after a commit.
  if (/^(08|57P0[12])/.test(code) && code !== '08P01') throw error;
  const said = [`${message}.`, detail, hint].filter(Boolean).join(' ');
  throw new MillraceError('SQL_ERROR', `PostgreSQL said: ${said}`, {
    transient: TRANSIENT.test(code),
    details: { sqlState: code },
  });
}

export const open: Open = async ({ host, port, database, user, password, tls, ca }, address, socket) => {
  // pg fills each empty option from this process's environment and ~/.pgpass, so none is left empty.
  const client = new pg.Client({
    host: address,
    port,
    database,
    user,
    password: () => password,
    application_name: 'Millrace',
    ssl: tls !== 'off' && {
      ca: ca || undefined,
      rejectUnauthorized: tls === 'verify',
      ...(!isIP(host) && { servername: host }),
    },
    stream: () => socket,
    types: { getTypeParser: ((type: number) => PARSERS.get(type) ?? asText) as typeof getTypeParser },
  });
  // That leaves PGOPTIONS. A blank in its place will not do, since RDS Proxy and older PgBouncers refuse any options.
  Reflect.get(client, 'connectionParameters').options = undefined;
  client.on('error', () => socket.destroy());
  await client.connect().catch(explain);
  const command = (text: string) => client.query(text).catch(explain);

  return {
    begin: (writes, timeoutMs) =>
      command(
        `BEGIN${writes ? '' : ' READ ONLY'}; SET LOCAL statement_timeout = ${timeoutMs}; SET LOCAL DateStyle = ISO`,
      ),
    async run(text, values) {
      const query = { text, values, rowMode: 'array', queryMode: 'extended' } as const;
      const { fields, rows, rowCount } = await client.query(query).catch(explain);
      return { columns: fields.map(({ name }) => name), rows, count: rowCount ?? rows.length };
    },
    commit: () => command('COMMIT'),
    reset: () => command('DISCARD ALL'),
  };
};
