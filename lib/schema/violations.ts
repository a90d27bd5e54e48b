import type { OutputUnit } from '@cfworker/json-schema';
import { fieldOf } from '@/lib/json';
import { segmentsOf } from './pointer';

/** One way in which a value breaks a schema. `path` reads like `$.items[0].name`. */
export interface Violation {
  path: string;
  message: string;
}

const MAX_VIOLATIONS = 20;
const MAX_MESSAGE = 300;

/** These only announce that a subschema's errors follow. */
const WRAPPERS = new Set(
  `$ref $dynamicRef $recursiveRef allOf if properties patternProperties additionalProperties unevaluatedProperties
  items prefixItems additionalItems unevaluatedItems dependentSchemas`.split(/\s+/),
);

const WORDINGS: [RegExp, string][] = [
  [/^Instance type "(\w+)" is invalid\. Expected (.+)\.$/s, 'Expected $2, not "$1".'],
  [/^Instance does not have required property (.+)\.$/s, '$1 is required.'],
  [/^Instance does not match any of (.+)\.$/s, 'Must be one of $1.'],
  [/^Instance does not match any subschemas\.$/, 'Fits none of the allowed forms.'],
  [/^False boolean schema\.$/, 'Is not allowed.'],
  [/^Instance /, 'It '],
];

function pathOf(pointer: string, root: unknown): string {
  let path = '$';
  let value = root;
  for (const segment of segmentsOf(pointer)) {
    if (Array.isArray(value)) path += `[${segment}]`;
    else path += /^[\p{L}_][\p{L}\p{N}_]*$/u.test(segment) ? `.${segment}` : `[${JSON.stringify(segment)}]`;
    value = Array.isArray(value) ? value[Number(segment)] : fieldOf(value, segment);
  }
  return path;
}

const isChoice = ({ keyword }: OutputUnit) => keyword === 'anyOf' || keyword === 'oneOf';

/** Of a choice between schemas, only those of the value's type have anything useful to say. */
function explainChoice(choice: OutputUnit, errors: OutputUnit[]): OutputUnit[] {
  const branchOf = ({ keywordLocation }: OutputUnit) =>
    Number.parseInt(keywordLocation.slice(choice.keywordLocation.length + 1), 10);
  const mistyped = errors.filter(
    (error) => error.keyword === 'type' && error.instanceLocation === choice.instanceLocation,
  );
  const otherTypes = new Set(mistyped.map(branchOf));
  const rest = errors.filter((error) => !otherTypes.has(branchOf(error)));
  const matchedSeveral = /\([1-9]\d* matches/.test(choice.error);
  return new Set(rest.map(branchOf)).size === 1 && !matchedSeveral ? [...specific(rest)] : [choice];
}

/** The library lists each error before those that explain it. */
function* specific(errors: OutputUnit[]): Generator<OutputUnit> {
  let next = 0;
  for (const [index, error] of errors.entries()) {
    if (index < next || WRAPPERS.has(error.keyword)) continue;
    next = index + 1;
    while (errors[next]?.keywordLocation.startsWith(`${error.keywordLocation}/`)) next++;
    yield* isChoice(error) ? explainChoice(error, errors.slice(index + 1, next)) : [error];
  }
}

export function violationsOf(errors: OutputUnit[], value: unknown): Violation[] {
  const found = new Map<string, Violation>();
  for (const { instanceLocation, error } of specific(errors)) {
    const worded = WORDINGS.reduce((text, [from, to]) => text.replace(from, to), error);
    const message = worded.length > MAX_MESSAGE ? `${worded.slice(0, MAX_MESSAGE)}…` : worded;
    found.set(`${instanceLocation} ${message}`, { path: pathOf(instanceLocation, value), message });
    if (found.size === MAX_VIOLATIONS) break;
  }
  return [...found.values()];
}

/** One line, for an error message or a model. */
export function describeViolations(violations: Violation[]): string {
  return violations.map(({ path, message }) => `${path}: ${message}`).join(' ');
}
