import { isSecretName, type Replace, replaceWhole, replaceWithin } from '@/lib/graph/secrets/text';
import { isObject } from '@/lib/json';

/** The settings in which other tools keep the parts of a request. */
const REQUEST = /header|query|body|formdata|^params$|^tool_(?:parameters|configurations)$/i;
const LINE = /^([^\n:]{1,200})(: *)(.+)$/gm;
const READS = /\{\{|\$\{/;

/**
 * A placeholder's original without the keys in its requests. The search that every import gets takes from it only what
 * is a secret beyond doubt, since it cannot tell a header from prose there.
 */
export function withoutKeys(original: unknown, lift: (name: string, secret: string) => string): unknown {
  const lifting =
    (name: string): Replace =>
    (secret) =>
      lift(name, secret);
  // n8n may begin any text with =.
  const named = (name: string, text: string) =>
    isSecretName(name, 'request') && !READS.test(text) ? replaceWhole(text.replace(/^=/, ''), lifting(name)) : text;

  function inRequest(value: unknown, name: string): unknown {
    if (Array.isArray(value)) return value.map((part) => inRequest(part, ''));
    if (isObject(value)) {
      if (!('value' in value)) return members(value, inRequest);
      const { name: title, key = title } = value;
      return { ...value, value: inRequest(value.value, typeof key === 'string' ? key : name) };
    }
    if (typeof value !== 'string') return value;
    if (/^(?:headers|params)$/.test(name))
      return value.replace(LINE, (_, key, colon, text) => key + colon + named(key, text));
    return /^json(?:Headers|Query)$/.test(name) ? replaceWithin(value, 'request', lifting(name)) : named(name, value);
  }

  function anywhere(value: unknown, name: string): unknown {
    if (REQUEST.test(name)) return inRequest(value, name);
    if (Array.isArray(value)) return value.map((part) => anywhere(part, ''));
    return isObject(value) ? members(value, anywhere) : value;
  }
  return anywhere(original, '');
}

const members = (object: object, change: (value: unknown, name: string) => unknown) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));
