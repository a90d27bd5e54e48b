// Narrower than what an export leaves out: to hide a value wrongly there costs nothing, and in a run it spoils a result.
import { isObject } from '@/lib/json';
import type { GraphNode } from '../graph';
import { isPlainValue, MOST_REPEATED, SHORTEST_REPEATED } from './scrubber';
import {
  isIssuedKey,
  isSecretName,
  literalOf,
  namedWithin,
  passwordsWithin,
  type Replace,
  replaceWhole,
  replaceWrittenKeys,
} from './text';

/** In a header or an environment, a token or a cookie is there to sign in. */
const isKeyHeader = (name: string) =>
  isSecretName(name, 'prose') || /^cookie$|(?:subscription|functions|auth|admin|master)[-_]key$/i.test(name);

/** Elsewhere a `token` may be a page's or a coin's, and a `key` a record's. */
function isKeyParameter(name: string, value: string): boolean {
  if (isSecretName(name, 'request') && isIssuedKey(value)) return true;
  return /token$/i.test(name) ? /(?:access|api|auth|refresh|private).?token$/i.test(name) : isSecretName(name, 'prose');
}

function keysIn(value: unknown, name: string, isKey: typeof isKeyParameter): string[] {
  if (Array.isArray(value)) return value.flatMap((entry) => keysIn(entry, name, isKey));
  if (isObject(value)) return Object.entries(value).flatMap(([inner, member]) => keysIn(member, inner, isKey));
  if (typeof value !== 'string') return [];
  if (isKey(name, value)) return [value];
  const named = namedWithin(value).flatMap(([inner, text]) => (isKeyParameter(inner, text) ? text : []));
  return [...passwordsWithin(value), ...named].flatMap((text) => [text, decoded(text)]);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The keys and passwords that are written where this node signs in with them. A stand-in such as `not-needed` is none. */
export function typedKeys({ definition, source }: Pick<GraphNode, 'definition' | 'source'>): string[] {
  const keys = new Set<string>();
  const keep: Replace = (key) => {
    if (key.length >= SHORTEST_REPEATED && !isPlainValue(key)) keys.add(key);
    return key;
  };
  for (const { name, secret, editor } of definition.fields) {
    if (!secret) continue;
    const isKey = editor === 'secret' ? () => true : editor === 'pairs' ? isKeyHeader : isKeyParameter;
    for (const text of keysIn(source.config[name], '', isKey))
      (literalOf(text) === text ? replaceWhole : replaceWrittenKeys)(text.trim(), keep);
  }
  return [...keys].slice(0, MOST_REPEATED);
}
