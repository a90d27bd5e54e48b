import { randomInt } from 'node:crypto';
import type { Statement } from '@/lib/platform/database';

const WRITER = randomInt(2 ** 31);

/** Raises the counts of one row. Its params are the row's key and then the amounts. */
interface Addition extends Statement {
  row: string;
  amounts: number[];
}

/** Gives the way to add to a table of sums. */
export function sumsIn(table: string, key: string[], counts: readonly string[]) {
  const quoted = (names: string[]) => names.map((name) => `"${name}"`).join(', ');
  const columns = ['writer', ...key, ...counts];
  const raised = counts.map((name) => `"${name}" = "${table}"."${name}" + "excluded"."${name}"`);
  const sql = `INSERT INTO "${table}" (${quoted(columns)}) VALUES (${columns.map(() => '?').join(', ')})
    ON CONFLICT (${quoted([...key, 'writer'])}) DO UPDATE SET ${raised.join(', ')}`;
  return (values: string[], amounts: number[]): Addition => ({
    sql,
    params: [WRITER, ...values, ...amounts],
    row: `${table}\0${values.join('\0')}`,
    amounts,
  });
}

const isAddition = (statement: Statement): statement is Addition => 'amounts' in statement;

/**
 * The same commit with one addition for each row, so that a thousand runs cost one. They come last and in one order,
 * which keeps their locks short and free of deadlock.
 */
export function withSumsMerged(statements: Statement[]): Statement[] {
  const merged: Statement[] = [];
  const rows = new Map<string, Addition>();
  for (const statement of statements) {
    if (!isAddition(statement)) {
      merged.push(statement);
      continue;
    }
    const total = rows.get(statement.row);
    if (total) total.amounts = total.amounts.map((amount, index) => amount + (statement.amounts[index] ?? 0));
    else rows.set(statement.row, { ...statement });
  }
  for (const { sql, params, amounts } of [...rows.values()].sort((a, b) => (a.row < b.row ? -1 : 1)))
    merged.push({ sql, params: [...params.slice(0, -amounts.length), ...amounts] });
  return merged;
}
