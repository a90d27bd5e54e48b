import { IDENTIFIER } from '@/lib/graph/workflow';
import { member, Untranslatable } from '../translation';

/**
 * An item of n8n's, written with expressions of ours: `{ output: 'agent.reply' }`. Each expression can take a member
 * without more brackets. Null is a field that n8n gives and we do not.
 */
export type Shape = string | null | Shape[] | { [field: string]: Shape };

export const keyOf = (name: string) =>
  IDENTIFIER.test(name) && name !== '__proto__' ? name : name === '__proto__' ? '["__proto__"]' : JSON.stringify(name);

export function sourceOf(shape: Shape): string {
  if (shape === null || typeof shape === 'string') return String(shape);
  if (Array.isArray(shape)) return `[${shape.map(sourceOf).join(', ')}]`;
  const fields = Object.entries(shape).filter(([, part]) => part !== null);
  return `({ ${fields.map(([name, part]) => `${keyOf(name)}: ${sourceOf(part)}`).join(', ')} })`;
}

function partOf(shape: Shape, key: string | number): Shape {
  // A node's `.text` falls back on its main value, which n8n's does not.
  if (typeof shape === 'string' && key === 'text' && IDENTIFIER.test(shape)) return `(${shape} ?? {}).text`;
  if (shape === null || typeof shape === 'string') return `${shape}${member(key)}`;
  if (!Object.hasOwn(shape, key)) return 'undefined';
  const part = (shape as Record<string, Shape>)[key];
  if (part === null) throw new Untranslatable(`It reads "${key}", which the node before it does not give here.`);
  return part ?? 'undefined';
}

export const pick = (shape: Shape, path: (string | number)[]) => sourceOf(path.reduce(partOf, shape));

/** `a.b[0]` is a, b and 0. */
export const pathOf = (field: string) =>
  [...field.matchAll(/\[(\d+)\]|[^.[\]]+/g)].map(([name, index]) => (index ? Number(index) : name));

export const braced = (source: string) => `{{ ${source} }}`;

export function lackingIn(shape: Shape): string[] {
  if (shape === null || typeof shape === 'string') return [];
  return Object.entries(shape).flatMap(([name, part]) => (part === null ? name : lackingIn(part)));
}
