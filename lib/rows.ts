import type { JsonObject } from './json';

/** A table's rows as objects. Copies of one blank row share its shape, which is several times as quick as building each. */
export function namedRows<Row>(
  names: string[],
  rows: Row[],
  cellOf: (row: Row, column: number) => unknown,
): JsonObject[] {
  const blank: JsonObject = Object.fromEntries(names.map((name) => [name, null]));
  return rows.map((row) => {
    const named = { ...blank };
    for (let column = 0; column < names.length; column++) named[names[column] as string] = cellOf(row, column);
    return named;
  });
}
