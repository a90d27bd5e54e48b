import { asText } from '@/lib/json';
import { isMissing, numberOf } from './values';

const KINDS = ['number', 'time', 'text', 'structure', 'missing'] as const;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/;

// The locale is fixed, and times with no zone are UTC, so that every server gives the same order.
const collator = new Intl.Collator('en', { numeric: true });

/** A value's place in the order, worked out once so that comparing is cheap. */
export interface Rank {
  kind: (typeof KINDS)[number];
  number: number;
  text: string;
}

export function rankOf(value: unknown): Rank {
  if (isMissing(value)) return { kind: 'missing', number: 0, text: '' };
  const number = numberOf(value);
  if (number !== undefined) {
    // Long ids round to the same number, so their digits break the tie.
    return { kind: 'number', number, text: number > Number.MAX_SAFE_INTEGER ? String(value) : '' };
  }
  const text = asText(value);
  if (typeof value === 'object') return { kind: 'structure', number: 0, text };
  const [, day, clock = '00:00', zone = 'Z'] = ISO_TIME.exec(text) ?? [];
  const time = day ? Date.parse(`${day}T${clock}${zone}`) : Number.NaN;
  return Number.isNaN(time) ? { kind: 'text', number: 0, text } : { kind: 'time', number: time, text: '' };
}

export function compareRanks(a: Rank, b: Rank): number {
  if (a.kind !== b.kind) return KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind);
  return a.number - b.number || (a.text === b.text ? 0 : collator.compare(a.text, b.text));
}
