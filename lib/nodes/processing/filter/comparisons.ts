import { asText } from '@/lib/json';
import { matchesPattern } from '@/lib/schema';
import { compareRanks, rankOf } from '../lists/order';
import { folded, identity, isMissing, numberOf } from '../lists/values';
import type { COMPARISONS } from './definition';

type Test = (value: unknown) => boolean;
type Comparison = (wanted: unknown, ignoreCase: boolean) => Test;

/** "10.50" is an amount, and equals 10.5. "007" and long runs of digits are ids, and equal only themselves. */
function spelling(value: unknown, ignoreCase: boolean): string {
  const isAmount = typeof value === 'string' && /^-?(?:0|[1-9]\d{0,14})\.\d+$/.test(value);
  return identity(isAmount ? numberOf(value) : value, ignoreCase);
}

const oneOf: Comparison = (wanted, ignoreCase) => {
  const choices = Array.isArray(wanted)
    ? wanted
    : asText(wanted ?? '')
        .split(',')
        .map((choice) => choice.trim());
  const spellings = new Set(choices.map((choice) => spelling(choice, ignoreCase)));
  return (value) => spellings.has(spelling(value, ignoreCase));
};

const equals: Comparison = (wanted, ignoreCase) => oneOf([wanted], ignoreCase);

/** Only values of one kind have an order: "n/a" is neither above nor below 100. */
const ordered =
  (holds: (order: number) => boolean): Comparison =>
  (wanted) => {
    const bound = rankOf(wanted);
    return (value) => {
      const rank = rankOf(value);
      return rank.kind === bound.kind && rank.kind !== 'missing' && holds(compareRanks(rank, bound));
    };
  };

/** All that a comparison of texts sees of a value. */
export const scalarText = (value: unknown) => (value === undefined || typeof value === 'object' ? null : String(value));

function ofText(holds: (text: string) => boolean): Test {
  return (value) => {
    const text = scalarText(value);
    return text !== null && holds(text);
  };
}

const textual =
  (method: 'includes' | 'startsWith' | 'endsWith'): Comparison =>
  (wanted, ignoreCase) => {
    const part = folded(asText(wanted ?? ''), ignoreCase);
    return ofText((text) => folded(text, ignoreCase)[method](part));
  };

const contains: Comparison = (wanted, ignoreCase) => {
  const [isWanted, inText] = [equals(wanted, ignoreCase), textual('includes')(wanted, ignoreCase)];
  return (value) => (Array.isArray(value) ? value.some(isWanted) : inText(value));
};

const empty: Comparison = () => (value) =>
  isMissing(value) || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);

const not =
  (comparison: Comparison): Comparison =>
  (wanted, ignoreCase) => {
    const test = comparison(wanted, ignoreCase);
    return (value) => !test(value);
  };

export const comparisons: Record<(typeof COMPARISONS)[number], Comparison> = {
  equals,
  'does not equal': not(equals),
  'is greater than': ordered((order) => order > 0),
  'is at least': ordered((order) => order >= 0),
  'is less than': ordered((order) => order < 0),
  'is at most': ordered((order) => order <= 0),
  contains,
  'does not contain': not(contains),
  'starts with': textual('startsWith'),
  'ends with': textual('endsWith'),
  'is one of': oneOf,
  'matches pattern': (wanted, ignoreCase) => {
    const pattern = `${ignoreCase ? '(?i)' : ''}${asText(wanted ?? '')}`;
    return ofText((text) => matchesPattern(pattern, text));
  },
  'is empty': empty,
  'is not empty': not(empty),
};

export const patternVerdicts = (asked: { pattern: string; ignoreCase: boolean; texts: (string | null)[] }) =>
  asked.texts.map(comparisons['matches pattern'](asked.pattern, asked.ignoreCase));
