import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { isObject, type JsonObject } from '@/lib/json';
import { schemaFault } from '@/lib/schema/faults';

function readSchema(written: unknown, context: z.RefinementCtx): JsonObject {
  try {
    const schema: unknown = typeof written === 'string' ? JSON.parse(written) : written;
    if (!isObject(schema)) throw new Error('Give a JSON Schema, such as {"type": "object"}');
    const fault = schemaFault(schema);
    if (fault) throw fault;
    return schema;
  } catch (error) {
    context.addIssue({ code: 'custom', message: (error as Error).message.replace(/\.$/, '') });
    return z.NEVER;
  }
}

/** A config field that takes a JSON Schema, or the JSON text of one, and gives the runner the object. */
export function schemaField(label: string, options?: Parameters<typeof field.custom>[3]) {
  return field.custom(label, 'schema', z.unknown().transform(readSchema), { literal: true, ...options });
}
