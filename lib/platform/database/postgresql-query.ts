import pg from 'pg';
import type { Param } from './types';

const { BOOL, INT8, NUMERIC, TIMESTAMP } = pg.types.builtins;

/** Values come back as SQLite gives them. */
const types = new pg.TypeOverrides();
types.setTypeParser(INT8, Number);
types.setTypeParser(NUMERIC, Number);
types.setTypeParser(BOOL, (text) => (text === 't' ? 1 : 0));
types.setTypeParser(TIMESTAMP, (text) => Date.parse(`${text.replace(' ', 'T')}Z`));

/** Every connection keeps a named statement until it closes, so only this many get a name. */
const MAX_PREPARED = 500;
const prepared = new Map<string, { name: string; text: string }>();

function prepare(sql: string): { name?: string; text: string } {
  let count = 0;
  const text = sql.replace(/'[^']*'|"[^"]*"|\?/g, (token) => (token === '?' ? `$${++count}` : token));
  if (prepared.size === MAX_PREPARED) return { text };
  const statement = { name: `millrace_${prepared.size}`, text };
  prepared.set(sql, statement);
  return statement;
}

export function toQuery(sql: string, params: Param[]): pg.QueryConfig {
  // node-postgres would write a Date in this process's zone, and the columns hold UTC.
  const values = params.map((param) => (param instanceof Date ? param.toISOString() : param));
  return { ...(prepared.get(sql) ?? prepare(sql)), values, types };
}
