import { z } from 'zod';
import { Pieces } from '@/lib/expression';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { LIMITS } from '@/lib/limits';

const statement = z
  .unknown()
  .refine((value) => typeof value === 'string' || value instanceof Pieces, 'Write one SQL statement')
  .transform((value) => (value instanceof Pieces ? value : new Pieces([String(value)], [])));

export const sql = defineNode({
  type: 'sql',
  title: 'SQL',
  summary: 'Runs one statement on PostgreSQL or MySQL, with its values bound.',
  synonyms: 'postgres postgresql mysql mariadb database query',
  category: 'connect',
  icon: 'database-zap',
  effect: 'write',
  config: z.object({
    credential: field.credential('Database', ['database']),
    operation: field
      .choice('Operation', ['read', 'write'], {
        literal: true,
        titles: { read: 'Read only', write: 'Change data' },
        help: 'With "Read only", the database refuses any change.',
      })
      .default('read'),
    query: field.custom('Statement', 'longText', statement, {
      place: () => 'pieces',
      placeholder: 'SELECT * FROM orders WHERE email = {{ $json.email }}',
      help: 'Each {{ }} is sent apart from the statement, as a value. It cannot name a table or a column.',
    }),
    timeoutSeconds: field
      .number('Time limit', { min: 0.001, max: LIMITS.outboundSeconds, unit: 'seconds', advanced: true })
      .default(60),
  }),
  effectOf: ({ operation }) => (operation === 'read' ? 'read' : 'write'),
  output: z.object({
    rows: z.array(z.record(z.string(), z.unknown())),
    rowCount: z.number(),
    insertId: z.union([z.number(), z.string()]).optional(),
  }),
  main: 'rows',
  check: ({ query }) =>
    /^\s*\{\{/.test(String(query))
      ? [
          {
            code: 'INVALID_PARAMETER',
            field: 'query',
            message: 'Write the statement out. {{ }} gives only values in it.',
          },
        ]
      : [],
  essentials: ({ query }) => String(query ?? '').trim(),
});
