import { fieldOf, isObject, type JsonObject } from '@/lib/json';
import { mapSubschemas } from './keywords';
import { segmentsOf } from './pointer';

/** Definitions that each use the next one twice would otherwise grow exponentially. */
const MAX_COPIED_CHARACTERS = 200_000;
const MAX_CHAIN = 32;
const ANNOTATIONS = new Set(['title', 'description', 'default', 'examples']);
/** Keywords whose meaning neither changes nor is changed by those beside them, unlike `if` or `properties`. */
const INDEPENDENT = /^(?:type|enum|const|required|pattern|format|m(?:in|ax)(?:imum|Length|Items|Properties))$/;

function resolve(root: JsonObject, reference: unknown): unknown {
  if (typeof reference !== 'string' || !/^#(?:\/|$)/.test(reference)) return undefined;
  return segmentsOf(reference).reduce<unknown>(
    (parent, name) => (Array.isArray(parent) ? parent[Number(name)] : fieldOf(parent, name)),
    root,
  );
}

/** Keywords beside a reference apply as well as its target's, so neither may overwrite the other. */
function merge(target: JsonObject, siblings: JsonObject): JsonObject {
  const constrains = (key: string) => !ANNOTATIONS.has(key) && !key.startsWith('$');
  const clashes = (key: string) => key in target || !INDEPENDENT.test(key);
  if (!Object.keys(siblings).filter(constrains).some(clashes)) return { ...target, ...siblings };
  return { ...siblings, allOf: [...(Array.isArray(siblings.allOf) ? siblings.allOf : []), target] };
}

/** A copy with local `$ref`s written out, for models that do not follow them. Recursive ones stay, with the definitions. */
export function inlineRefs(schema: JsonObject): JsonObject {
  let room = MAX_COPIED_CHARACTERS;
  let referenceStays = false;

  function expand(subschema: JsonObject, within: unknown[]): JsonObject {
    const copy = mapSubschemas(subschema, (child) => expand(child, within));
    const { $ref, ...siblings } = copy;
    const target = resolve(schema, $ref);
    if (!isObject(target) || within.includes(target) || within.length > MAX_CHAIN || room < 0) {
      referenceStays ||= '$ref' in copy || '$dynamicRef' in copy;
      return copy;
    }
    room -= JSON.stringify(target).length;
    // A name must stay unique, and the original keeps it.
    const { $id, $anchor, ...expanded } = expand(target, [...within, target]);
    return merge(expanded, siblings);
  }

  const { $defs, definitions, ...body } = schema;
  const inlined = expand(body, [schema]);
  if (!referenceStays) return inlined;
  return { ...inlined, ...(isObject($defs) && { $defs }), ...(isObject(definitions) && { definitions }) };
}
