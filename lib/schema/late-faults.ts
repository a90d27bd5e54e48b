// The pattern engine and the validator are a seventh of the editor's script, and few workflows need them. The browser
// fetches them when a check first asks, and finds no fault until they are there. The server's checks never wait.
import type * as Faults from './faults';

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

export const patternFault: typeof Faults.patternFault = (pattern) => loaded()?.patternFault(pattern);
export const schemaFault: typeof Faults.schemaFault = (schema) => loaded()?.schemaFault(schema);
