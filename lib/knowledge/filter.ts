export type Scalar = string | number | boolean;
export type Fields = Record<string, Scalar | string[]>;

/** A filter is a list of these, which must all hold. A field that is a list meets `in` if any of its members does. */
export type Condition =
  | { field: string; operator: 'in' | 'nin'; values: Scalar[] }
  | { field: string; operator: 'gt' | 'gte' | 'lt' | 'lte'; value: number };

/** What a filter can see of a chunk. */
export function fieldsOf(source: string, page: number | null, metadata: string): Fields {
  return { ...JSON.parse(metadata), source, ...(page !== null && { page }) };
}

const COMPARISONS = {
  gt: (a: number, b: number) => a > b,
  gte: (a: number, b: number) => a >= b,
  lt: (a: number, b: number) => a < b,
  lte: (a: number, b: number) => a <= b,
};

export function testOf(condition: Condition): (value: unknown) => boolean {
  if ('value' in condition) {
    const compare = COMPARISONS[condition.operator];
    return (value) => typeof value === 'number' && compare(value, condition.value);
  }
  const values = new Set<unknown>(condition.values);
  const wanted = condition.operator === 'in';
  return (value) => (Array.isArray(value) ? value.some((member) => values.has(member)) : values.has(value)) === wanted;
}
