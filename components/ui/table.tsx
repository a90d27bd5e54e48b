import clsx from 'clsx';
import type { ReactNode } from 'react';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** `main` takes the spare width; `actions` hides its title and stays clickable above a row's link. */
  kind?: 'main' | 'number' | 'actions';
  /** Left out on narrow screens. */
  secondary?: boolean;
}

const KINDS = { main: 'w-full max-w-0', number: 'text-right tabular-nums', actions: 'relative py-0 text-right' };

/** For the link that a click anywhere on its row follows. */
export const ROW_LINK = 'block truncate font-medium after:absolute after:inset-0';

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  rowKey: (row: Row) => string;
}

export function Table<Row>({ label, columns, rows, rowKey }: TableProps<Row>) {
  const style = ({ kind, secondary }: Column<Row>) =>
    clsx('whitespace-nowrap px-3 sm:px-4', kind && KINDS[kind], secondary && 'max-lg:hidden');
  return (
    <div className="card overflow-hidden">
      <table aria-label={label} className="w-full text-left">
        <thead className="bg-sunken text-faint text-xs">
          <tr>
            {columns.map((column) => (
              <th key={column.title} scope="col" className={clsx('h-8 font-medium', style(column))}>
                <span className={clsx(column.kind === 'actions' && 'sr-only')}>{column.title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)} className="relative border-t hover:bg-sunken">
              {columns.map((column) => (
                <td
                  key={column.title}
                  className={clsx('h-11', column.kind === 'main' ? 'py-2' : 'text-muted', style(column))}
                >
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
