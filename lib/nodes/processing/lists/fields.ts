import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { asText, isObject } from '@/lib/json';

export const itemsField = field
  .custom('Items', 'value', z.custom<unknown[]>(Array.isArray, 'This must be a list'))
  .default('{{ $json.items ?? $json.rows ?? $json }}' as never);

export const pathField = field
  .text('Field', { placeholder: 'customer.name', help: 'Leave it empty for the item itself.' })
  .optional();

export const ignoreCaseField = field.toggle('Ignore upper and lower case').default(false);

export const listOutput = { output: z.object({ items: z.array(z.unknown()) }), main: 'items' };

/** For a node's card: the named columns of each row. */
export function describeRows(rows: unknown, ...columns: string[]): string {
  if (!Array.isArray(rows)) return '';
  return rows
    .filter(isObject)
    .map((row) =>
      columns
        .map((column) => asText(row[column] ?? ''))
        .join(' ')
        .trim(),
    )
    .join(', ');
}
