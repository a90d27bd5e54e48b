import { useState } from 'react';
import { isObject, type JsonObject } from '@/lib/json';
import { formatCount } from '../format';
import { ShowMore } from './value-parts';
import { Fold } from './value-tree';

const PAGE = 50;
const MOST_COLUMNS = 40;

function rowsOf(value: unknown): JsonObject[] | undefined {
  return Array.isArray(value) && value.length > 0 && value.every(isObject) ? value : undefined;
}

/** A list of objects, or the only one that an object holds, as in `{rows: [...]}`. */
export function findRows(value: unknown): JsonObject[] | undefined {
  if (!isObject(value)) return rowsOf(value);
  const lists = Object.values(value).filter(rowsOf);
  return lists.length === 1 ? rowsOf(lists[0]) : undefined;
}

export function ValueTable({ rows }: { rows: JsonObject[] }) {
  const [shown, setShown] = useState(PAGE);
  const visible = rows.slice(0, shown).map((row, index) => ({ row, index }));
  const names = [...new Set(visible.flatMap(({ row }) => Object.keys(row)))];
  const columns = names.slice(0, MOST_COLUMNS);
  return (
    <>
      <table className="w-full text-left tabular-nums">
        <thead className="sticky top-0 bg-sunken font-mono text-muted text-xs">
          <tr className="*:h-7 *:px-3 *:font-normal">
            <th scope="col" className="w-0">
              #
            </th>
            {columns.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {visible.map(({ row, index }) => (
            <tr key={index} className="border-t align-top">
              <td className="px-3 py-1.5 font-mono text-faint text-xs leading-5">{index}</td>
              {columns.map((name) => (
                <td key={name} className="min-w-28 max-w-80 px-3 py-1">
                  {Object.hasOwn(row, name) && <Fold value={row[name]} />}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <div className="sticky left-0 border-t px-3 py-1.5 text-faint text-xs empty:hidden">
        {names.length > MOST_COLUMNS && `The tree shows ${formatCount(names.length - MOST_COLUMNS, 'more field')}.`}
        <ShowMore left={rows.length - shown} noun="row" onClick={() => setShown(shown + 4 * PAGE)} />
      </div>
    </>
  );
}
