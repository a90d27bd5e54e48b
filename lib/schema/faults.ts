// What the checks ask of a pattern or a schema. In the browser, `late-faults.ts` takes this module's place.
import { MillraceError } from '@/lib/errors';
import { compilePattern } from './pattern';
import { validateJson } from './validate';

function faultOf(use: () => unknown): MillraceError | undefined {
  try {
    use();
  } catch (error) {
    if (!(error instanceof MillraceError)) throw error;
    return error;
  }
}

export const patternFault = (pattern: string) => faultOf(() => compilePattern(pattern));
export const schemaFault = (schema: unknown) => faultOf(() => validateJson(schema, null));
