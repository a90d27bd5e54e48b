import { isSecretName, replaceWithin } from '@/lib/graph/secrets/text';
import { isObject } from '@/lib/json';

/** Whoever knows the address of a webhook or a bot may post to it. */
const SECRET_ADDRESS = /^=?https?:\/\/\S{0,200}(?:hook|\/bot\d)/;

function randomWordsIn(text: string): string[] {
  const words: string[] = [];
  replaceWithin(text, 'technical', (word) => {
    words.push(word);
    return '';
  });
  return words;
}

/** A name such as `map_key` alone is too weak a sign of a secret outside a request, and so is a random value. */
export const isRandomKey = (name: string, value: string) =>
  isSecretName(name, 'request') && /^[\w-]+$/.test(value) && randomWordsIn(value).includes(value);

/** Each such key in some data, with its name. A row such as `{name, value}` names its own value. */
export function randomKeysIn(data: unknown, name = ''): [name: string, key: string][] {
  if (Array.isArray(data)) return data.flatMap((part) => randomKeysIn(part));
  if (isObject(data)) {
    const nameOf = (member: string) =>
      typeof data.name === 'string' && /^default$|value$/i.test(member) ? data.name : member;
    return Object.entries(data).flatMap(([member, part]) => randomKeysIn(part, nameOf(member)));
  }
  if (typeof data !== 'string') return [];
  if (SECRET_ADDRESS.test(data)) return randomWordsIn(data).map((word) => [name, word]);
  return isRandomKey(name, data) ? [[name, data]] : [];
}
