import type { Field } from '@/lib/graph/fields';

export interface EditorProps {
  field: Field;
  /** As it is written in the file, so of any type. Undefined stands for a blank, in both directions. */
  value: unknown;
  onChange(value: unknown): void;
}

/** The field's default, shown where nothing is written. */
export function placeholderOf({ placeholder, default: fallback }: Field): string | undefined {
  return typeof fallback === 'string' || typeof fallback === 'number' ? `${fallback}` : placeholder;
}
