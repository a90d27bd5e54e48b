import { asText, fieldOf, type JsonObject } from '@/lib/json';
import type { Step } from '../step';
import { fixed, isDynamic, lacks, objectAt, rowsAt } from '../values';

type Test = (left: string, right: string) => string;

const by =
  (operator: string, part = ''): Test =>
  (left, right) =>
    `${left}${part} ${operator} ${right}`;
const calling =
  (method: string, not = ''): Test =>
  (left, right) =>
    `${not}${left}.${method}(${right})`;

const EQUALITY = { equals: by('==='), notEquals: by('!==') };
const PRESENCE: Record<string, Test> = { empty: (left) => `${left} == null`, notEmpty: (left) => `${left} != null` };
const LENGTH: Record<string, Test> = {
  empty: (left) => `${left}.length === 0`,
  notEmpty: (left) => `${left}.length > 0`,
};
const CONTENT = { contains: calling('includes'), notContains: calling('includes', '!') };

const TESTS: Record<string, Record<string, Test>> = {
  string: {
    ...EQUALITY,
    ...LENGTH,
    ...CONTENT,
    startsWith: calling('startsWith'),
    notStartsWith: calling('startsWith', '!'),
    endsWith: calling('endsWith'),
    notEndsWith: calling('endsWith', '!'),
  },
  number: { ...EQUALITY, ...PRESENCE, gt: by('>'), gte: by('>='), lt: by('<'), lte: by('<=') },
  boolean: { ...EQUALITY, ...PRESENCE, true: (left) => left, false: (left) => `!${left}` },
  array: {
    ...LENGTH,
    ...CONTENT,
    lengthEquals: by('===', '.length'),
    lengthNotEquals: by('!==', '.length'),
    lengthGt: by('>', '.length'),
    lengthGte: by('>=', '.length'),
    lengthLt: by('<', '.length'),
    lengthLte: by('<=', '.length'),
  },
  object: {
    empty: (left) => `Object.keys(${left} ?? {}).length === 0`,
    notEmpty: (left) => `Object.keys(${left} ?? {}).length > 0`,
  },
};

/** As n8n converts a value to a type. One that is missing stays so. */
export const CONVERSIONS: Record<string, (source: string) => string> = {
  number: (source) => `(${source} == null ? ${source} : Number(${source}))`,
  boolean: (source) =>
    `(${source} == null ? ${source} : !['false', '0', ''].includes(String(${source}).toLowerCase()))`,
  array: (source) => `(typeof ${source} === 'string' ? JSON.parse(${source}) : ${source})`,
  object: (source) => `(typeof ${source} === 'string' ? JSON.parse(${source}) : ${source})`,
};

function comparison(step: Step, { operator, leftValue, rightValue }: JsonObject, options: JsonObject): string {
  const [type = '', operation = '', rightType] = ['type', 'operation', 'rightType'].map((name) =>
    fixed(fieldOf(operator, name), ''),
  );
  if (operation === 'exists' || operation === 'notExists')
    return `${step.read.source(leftValue)} ${operation === 'exists' ? '!=' : '=='} null`;
  const test = fieldOf(fieldOf(TESTS, type), operation) as Test | undefined;
  const ignoresCase = options.caseSensitive === false;
  const isStrict = options.typeValidation === 'strict';
  if (!test || (ignoresCase && type === 'array' && operation in CONTENT))
    throw lacks(`the comparison "${type} ${operation}"`);
  if (isStrict && type !== 'object')
    step.remark('Where n8n stops at a value of the wrong type, this compares it as it is.');
  const operand = (raw: unknown, as: string) => {
    const source = step.read.source(raw);
    if (as === 'string') {
      const text = isDynamic(raw) ? `String(${source} ?? '')` : JSON.stringify(fixed(raw, ''));
      return ignoresCase ? `${text}.toLowerCase()` : text;
    }
    if (as === 'number' && !isDynamic(raw)) return String(fixed(raw, 0));
    const isBlank = as === 'number' && Number(options.version) >= 3 ? `${source} === '' ? null : ` : '';
    const convert = !isStrict && (fieldOf(CONVERSIONS, as) as (typeof CONVERSIONS)[string] | undefined);
    const value = convert ? (isBlank ? `(${isBlank}${convert(source)})` : convert(source)) : source;
    return as === 'array' ? `(${value} ?? [])` : value;
  };
  const isUnary = test.length === 1;
  return test(operand(leftValue, type), isUnary ? '' : operand(rightValue, rightType || type));
}

/** The conditions of If and Filter from version 2, and of Switch from version 3. */
export function conditionOf(step: Step, raw: unknown): string {
  const tests = rowsAt(raw, 'conditions').map((row) => comparison(step, row, objectAt(raw, 'options')));
  const isAny = asText(fieldOf(raw, 'combinator') ?? '') === 'or';
  return tests.join(isAny ? ' || ' : ' && ') || String(!isAny);
}
