// The pattern engine and the validator are a seventh of the editor's script, and few workflows need them. The browser
// fetches them when a check first asks, and finds no fault until they are there. The server's checks never wait.
import { isObject } from '@/lib/json';
import type * as Faults from './faults';
import { keywords, mapSubschemas } from './keywords';

let faults: typeof Faults | undefined;

/** Says `load` when checks that have already run should run again. */
export const lateFaults = new EventTarget();

function loaded(): typeof Faults | undefined {
  if (faults) return faults;
  void import('./faults').then((module) => {
    if (faults) return;
    faults = module;
    lateFaults.dispatchEvent(new Event('load'));
  });
}

const PLAIN = /^(type|title|description|default|enum|items|properties|required|additionalProperties|minimum|maximum)$/;

/** Well formed, and without the references and patterns that only the validator can judge. The builder makes these. */
function isPlain(schema: unknown): boolean {
  if (!isObject(schema)) return false;
  let plain = Object.keys(schema).every((keyword) => PLAIN.test(keyword)) && keywords.safeParse(schema).success;
  mapSubschemas(schema, (child) => {
    plain &&= isPlain(child);
  });
  return plain;
}

export const patternFault: typeof Faults.patternFault = (pattern) => loaded()?.patternFault(pattern);
export const schemaFault: typeof Faults.schemaFault = (schema) =>
  isPlain(schema) ? undefined : loaded()?.schemaFault(schema);
