// Narrower than what an export leaves out: to hide a value wrongly there costs nothing, and in a run it spoils a result.
import { isTemplate } from '@/lib/expression';
import { isObject } from '@/lib/json';
import type { GraphNode } from '../graph';
import { isPlainValue, MOST_REPEATED, SHORTEST_REPEATED } from './scrubber';
import {
  isIssuedKey,
  isSecretName,
  namedWithin,
  passwordsWithin,
  type Replace,
  replaceWhole,
  replaceWrittenKeys,
  wordsOf,
} from './text';

/** The last word says what a value is: a `secret_name` is a name. A `token` may be a page's, and a `key` a record's. */
const KEY_NAME =
  /(?:secret|pass(?:word|wd|phrase)|(?:api|access|private|secret) ?key|(?:access|api|auth|refresh|private) ?token)$/;
/** In a header or an environment, these are there to sign in too. */
const KEY_HEADER = /(?:token|authorization|bearer|(?:subscription|functions|auth|admin|master) key)$/;

const isKeyParameter = (name: string, value: string) =>
  KEY_NAME.test(wordsOf(name)) || (isSecretName(name, 'request') && isIssuedKey(value));
const isKeyHeader = (name: string, value: string) => KEY_HEADER.test(wordsOf(name)) || isKeyParameter(name, value);

/** A service echoes one cookie at a time. Some hold a setting, such as a time zone, so each is judged by its name. */
function cookiesIn(header: string): string[] {
  return header.split(';').flatMap((cookie) => {
    const [, name = '', value = ''] = /^([^=]*)=(.*)$/s.exec(cookie) ?? [];
    return isSecretName(name, 'request') || /sess|sid$/i.test(name) ? value : [];
  });
}

function keysIn(value: unknown, name: string, isKey: typeof isKeyParameter): string[] {
  if (Array.isArray(value)) return value.flatMap((entry) => keysIn(entry, name, isKey));
  if (isObject(value)) return Object.entries(value).flatMap(([inner, member]) => keysIn(member, inner, isKey));
  if (typeof value !== 'string') return [];
  if (isKey === isKeyHeader && /^cookie$/i.test(name)) return [value, ...cookiesIn(value)];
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
      (isTemplate(text) ? replaceWrittenKeys : replaceWhole)(text.trim(), keep);
  }
  return [...keys].slice(0, MOST_REPEATED);
}
