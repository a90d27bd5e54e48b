import type { Field } from '@/lib/graph/fields';
import type { Problem } from '@/lib/graph/problems';
import { isObject, type JsonObject } from '@/lib/json';

export interface EditorProps {
  field: Field;
  /** As it is written in the file, so of any type. Undefined stands for a blank, in both directions. */
  value: unknown;
  onChange(value: unknown): void;
  /** The config that the field is a part of, with defaults. */
  siblings?: JsonObject;
  /** Given only to an editor that shows each beside the part that it is about. */
  problems?: Problem[];
}

/** Puts an editor's own switch at the end of its label's line. */
export const BESIDE_LABEL = '-top-1.5 absolute right-0';

/** The field's default, shown where nothing is written. */
export function placeholderOf({ placeholder, default: fallback }: Field): string | undefined {
  return typeof fallback === 'string' || typeof fallback === 'number' ? `${fallback}` : placeholder;
}

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

export const unlessEmpty = <Whole extends object>(whole: Whole) => (Object.keys(whole).length > 0 ? whole : undefined);

/** An undefined part is taken out. */
export function withParts(whole: JsonObject, parts: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries({ ...whole, ...parts }).filter(([, value]) => value !== undefined));
}

/** The parts that change when this field gets a value: itself, and those that it clears. */
export function changesOf({ name, clears = [] }: Field, value: unknown): JsonObject {
  return { ...Object.fromEntries(clears.map((other) => [other, undefined])), [name]: value };
}

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** What a problem's message says of the place that it begins by naming. Undefined if it begins otherwise. */
export function after(place: string, message: string): string | undefined {
  const isNamed = message.startsWith(`${place}: `) || message.startsWith(`${place}, `);
  return isNamed ? capitalised(message.slice(place.length + 2)) : undefined;
}

export const CONTROLS = 'input, textarea, select, [contenteditable], [role=switch]';
