import { Validator } from '@cfworker/json-schema';
import type { RE2JS } from 're2js';
import { isObject, type JsonObject } from '@/lib/json';
import { keywords, mapSubschemas } from './keywords';
import { compilePattern } from './pattern';

/** The library's own expression for `url` backtracks. */
const formats = { url: (text: string) => /^(?:https?|ftp):\/\/\S+$/i.test(text) && URL.canParse(text) };

function checkKeywords(subschema: JsonObject): void {
  const [issue] = keywords.safeParse(subschema).error?.issues ?? [];
  if (issue) throw new Error(`"${issue.path.join('.')}" is wrong. ${issue.message}.`);
}

/** The library reads the whole schema as it is made, and trips over a keyword of the wrong type. */
function checkTree(schema: JsonObject): void {
  checkKeywords(schema);
  mapSubschemas(schema, checkTree);
}

/** A schema's private copy, checked, and fitted so that no validation can hang. Throws plain errors that say why. */
export class CompiledSchema {
  readonly #patterns = new Map<string, RE2JS>();
  readonly #toFirstError: Validator;
  readonly #toLastError: Validator;
  #visitsLeft = Number.POSITIVE_INFINITY;
  comparesItems = false;

  constructor(json: string) {
    const root = JSON.parse(json);
    if (isObject(root)) checkTree(root);
    this.#toFirstError = new Validator(root, { formats });
    this.#toLastError = new Validator(root, { formats, shortCircuit: false });
    const subschemas = new Set<JsonObject>(isObject(root) ? [root] : []);
    for (const subschema of subschemas) {
      this.#fit(subschema);
      mapSubschemas(subschema, (child) => subschemas.add(child));
      for (const reference of [subschema.$ref, subschema.$dynamicRef]) {
        if (typeof reference !== 'string') continue;
        const target = this.#toFirstError.resolve(reference, subschema);
        if (target === undefined) throw new Error(`"${reference}" points at nothing in this schema.`);
        if (isObject(target)) subschemas.add(target);
      }
    }
  }

  #fit(subschema: JsonObject): void {
    checkKeywords(subschema);
    const { $ref, pattern, patternProperties, uniqueItems } = subschema;
    for (const source of [pattern, ...Object.keys(patternProperties ?? {})]) {
      if (typeof source === 'string') this.#patterns.set(source, compilePattern(source));
    }
    this.comparesItems ||= uniqueItems === true;
    // The library reads `$ref` once on each visit to a subschema, which makes it the place to count them.
    Object.defineProperty(subschema, '$ref', {
      get: () => {
        if (--this.#visitsLeft < 0) throw new RangeError('Too many visits.');
        return $ref;
      },
    });
  }

  /** Throws a RangeError past `visits` subschemas, or when references go round in a circle. */
  errors(value: unknown, visits: number, wanted: 'first' | 'all') {
    this.#visitsLeft = visits;
    // The library calls `new RegExp(pattern).test(text)` and takes no other engine. It runs synchronously,
    // so nothing else meets the stand-in.
    const native = RegExp;
    globalThis.RegExp = new Proxy(native, {
      construct: (_, [source, flags]) => this.#patterns.get(source) ?? new native(source, flags),
    });
    try {
      return (wanted === 'all' ? this.#toLastError : this.#toFirstError).validate(value).errors;
    } finally {
      globalThis.RegExp = native;
    }
  }
}
