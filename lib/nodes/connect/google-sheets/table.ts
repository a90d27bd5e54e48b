import { columnNames, findHeader, isFilled, usedColumns } from '@/lib/documents/sheets/header';
import type { Cell } from '@/lib/documents/types';
import { MillraceError } from '@/lib/errors';
import { asText, isObject, type JsonObject } from '@/lib/json';
import { namedRows } from '@/lib/rows';

const invalid = (message: string) => new MillraceError('INVALID_PARAMETER', message);
const folded = (name: string) => name.trim().toLowerCase();

/** Cells by their column, from 0. */
export type Cells = Map<number, unknown>;

/** A sheet's values, read as a header with rows below it. */
export class Table {
  /** Each name's column, from 0. */
  readonly columns: Map<string, number>;
  readonly rows: { number: number; cells: Cell[] }[];

  constructor(values: Cell[][], headerRow?: number) {
    const grid = values
      .map((cells, index) => ({ number: index + 1, cells }))
      .filter(({ cells }) => cells.some(isFilled));
    const top = headerRow ?? (grid.length > 0 ? grid[findHeader(grid)]?.number : undefined) ?? 1;
    const places = usedColumns(grid, top);
    this.columns = new Map(
      columnNames(values[top - 1] ?? [], places).map((name, index) => [name, places[index] as number]),
    );
    this.rows = grid.filter(({ number }) => number > top);
  }

  objects(): JsonObject[] {
    const places = [...this.columns.values()];
    return namedRows([...this.columns.keys()], this.rows, ({ cells }, at) => cells[places[at] as number] ?? '');
  }

  columnOf(name: string): number {
    const column = this.columns.get(name) ?? [...this.columns].find(([other]) => folded(other) === folded(name))?.[1];
    if (column !== undefined) return column;
    throw invalid(
      `The sheet has no column "${name}". It has ${[...this.columns.keys()].map((other) => `"${other}"`).join(', ')}.`,
    );
  }

  cellsOf(row: JsonObject): Cells {
    return new Map(Object.entries(row).map(([name, value]) => [this.columnOf(name), value]));
  }

  /** Sorts changes into those of rows that exist, by row number, and the rest. Later ones for a key win. */
  match(changes: Cells[], keyName: string) {
    const column = this.columnOf(keyName);
    const keyOf = (value: unknown) => asText(value ?? '').trim();
    const numbers = new Map<string, number[]>();
    for (const { number, cells } of this.rows) {
      const key = keyOf(cells[column]);
      if (numbers.get(key)?.push(number) === undefined) numbers.set(key, [number]);
    }
    const [found, missing] = [new Map<number, Cells>(), new Map<string, Cells>()];
    for (const cells of changes) {
      const key = keyOf(cells.get(column));
      if (key === '') throw invalid(`A row has no value for the key column "${keyName}".`);
      const [number, second] = numbers.get(key) ?? [];
      if (second) throw invalid(`Rows ${number} and ${second} both have the key "${key}", so nothing was changed.`);
      if (number)
        found.set(number, new Map([...(found.get(number) ?? []), ...cells].filter(([place]) => place !== column)));
      else missing.set(key, new Map([...(missing.get(key) ?? []), ...cells]));
    }
    return { found, missing };
  }
}

export function givenRows(value: unknown): JsonObject[] {
  const rows = [value].flat();
  if (rows.every(isObject)) return rows;
  throw invalid('Row: give values by the names of their columns, or a list of such rows.');
}
