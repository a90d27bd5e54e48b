import { columnNames } from '@/lib/documents/sheets/header';
import { MillraceError } from '@/lib/errors';
import { runStatement } from '@/lib/platform/sql-servers';
import { namedRows } from '@/lib/rows';
import { implement } from '../../runner';
import { bind } from './bind';
import { sql } from './definition';

const READ_ONLY_STATE = '25006';

function advise(error: unknown): never {
  if (!(error instanceof MillraceError) || error.details?.sqlState !== READ_ONLY_STATE) throw error;
  throw new MillraceError(error.code, `${error.message} To allow it, set Operation to "Change data".`);
}

export const runSql = implement(sql, async ({ credential, operation, query, timeoutSeconds }, step) => {
  const server = await step.credentials.values(credential, 'database');
  const statement = bind(server.engine, query);
  step.note({ statement: statement.text, values: statement.values });
  const request = { ...statement, writes: operation === 'write', timeoutMs: timeoutSeconds * 1000 };
  const { columns, rows, count, ...rest } = await runStatement(server, request, step).catch(advise);
  const names = columnNames(columns, [...columns.keys()]);
  return {
    rows: namedRows(names, rows, (cells, column) => cells[column]),
    rowCount: count,
    ...rest,
  };
});
