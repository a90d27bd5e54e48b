// Each distinct text is prepared and kept, so lists come in only a few lengths.
import type { Param, Statement } from '@/lib/platform/database';

const ROWS_AT_ONCE = [64, 8, 1];

export function* slices<Item>(items: Item[], size = 256): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Placeholders for a list in which repeats do no harm. It must not be empty. */
export function among(values: string[], mark = '?'): { marks: string; params: Param[] } {
  const length = 2 ** Math.ceil(Math.log2(values.length));
  return { marks: Array(length).fill(mark).join(), params: Array.from({ length }, (_, at) => values[at] ?? null) };
}

/** `write` is given the text of a VALUES list, in which each row is `mark`. */
export function forRows(rows: Param[][], mark: string, write: (values: string) => string): Statement[] {
  const statements: Statement[] = [];
  let start = 0;
  for (const size of ROWS_AT_ONCE) {
    for (; start + size <= rows.length; start += size) {
      statements.push({ sql: write(Array(size).fill(mark).join()), params: rows.slice(start, start + size).flat() });
    }
  }
  return statements;
}

export function insertInto(table: string, rows: Record<string, Param>[], ending = ''): Statement[] {
  const columns = Object.keys(rows[0] ?? {});
  const names = columns.map((name) => `"${name}"`);
  const write = (values: string) => `INSERT INTO "${table}" (${names}) VALUES ${values} ${ending}`;
  return forRows(rows.map(Object.values), `(${columns.map(() => '?')})`, write);
}
