import { RESOURCE_REFERENCE } from '@/lib/expression/bindings';

/** Is given a secret, and gives what is to stand in its place. */
export type Replace = (secret: string) => string;

/** How far a text is searched. Each level also looks for what the levels before it do. */
export type Suspicion =
  /** Only for what is a secret beyond doubt. */
  | 'prose'
  /** For long random strings too. */
  | 'technical'
  /** For anything that is named like a key. */
  | 'request';

const SECRET_WORD =
  /(?:^| )(?:secret|pass(?:word|wd|phrase)|pwd|authorization|bearer|credentials?|(?:api|access|private|secret) ?key)(?: |$)|(?:token|secret|password)$/;
const SUSPECT_WORD =
  /(?:^| )(?:auth(?!or(?!i[sz]))\w*|pass|pw|pin|sig|signature|cookie|session|jwt|pat|dsn|appid)(?: |$)|key$/;

/** A name as words in lower case, with spaces between them. */
export const wordsOf = (name: string) =>
  name
    .slice(-200)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^a-z]+/gi, ' ')
    .trim()
    .toLowerCase();

export function isSecretName(name: string, suspicion: Suspicion): boolean {
  const words = wordsOf(name);
  return SECRET_WORD.test(words) || (suspicion === 'request' && SUSPECT_WORD.test(words));
}

const REFERENCE = new RegExp(RESOURCE_REFERENCE, 'g');
/** An expression with no text or long number of its own, other than a field's name in brackets. */
const MERE_READ = /\{\{(?:[^{}'"`\d]|\d{1,3}(?!\d)|(?<=\[)(?:'[\w -]{1,64}'|"[\w -]{1,64}")(?=\])){1,500}\}\}/g;

const SCHEME = /^\s*(?:bearer|basic|token)\s+/i;

/** What is written out in a template, apart from its references and reads. */
export const literalOf = (text: string) => text.replace(REFERENCE, '').replace(MERE_READ, '');

/** Whether anything but references, reads, a scheme and punctuation is written here. */
function holdsLiteral(text: string): boolean {
  const literal = literalOf(text);
  return literal === text
    ? text.trim() !== ''
    : /[\p{L}\p{N}]/u.test(literal.replace(SCHEME, '').replace(/(?<![\w=+/-])[\w-]{1,64}=(?!=)/g, ''));
}

// Every repetition below is bounded or anchored, so that the search of a long text takes linear time.
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----(?:[\w+/=\s\\:,]|-(?!----))*(?:-----END [A-Z ]{0,30}PRIVATE KEY-----)?/g;
const ISSUED_KEY =
  /(?<![\w-])(?:(?:sk|rk)[-_](?=[\w-]{0,60}\d)[\w-]{16,}|(?:gh[pousr]|github_pat|whsec|pcsk|gsk|hf|mr)_(?=[\w-]{0,60}\d)[\w-]{20,}|(?:xox[a-z]|glpat)-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/g;
const URL_USER = /(?<=:\/\/)([^\s/:@?"']{0,200}:|(?![^\s/@]{0,200}\?))([^\s/"']{1,500})(?=@)/g;
const BARE_USER = /^(\s*[\w.-]{1,200}:)([^\s/"']{1,500})(?=@)/;
const AFTER_FLAG = /(?<![\w-])(--[\w-]{1,64})( {1,4})((?!-)\S+)/g;
const IN_TAG = /<([\w:-]{1,64})>([^<]{1,4000})(?=<\/)/g;
const AFTER_SCHEME = /(?<=\b(?:Bearer|Basic) )(?=[\w.~+/-]{0,100}[\d_=-])[\w.~+/=-]{8,}/g;
const QUOTED = /(?<![\w-])([\w-]{1,64})(["']?\s{0,4}[:=]\s{0,4})(["'`])((?:\\.|(?!\3)[^\\\n]){1,4000})(?=\3)/g;
const IN_QUERY = /(?<=[?&#])([\w.-]{1,64})=((?:\{\{[^{}]{0,500}\}\}|[^\s&#"'])+)/g;
const ASSIGNED =
  /(?<![\w.-])([\w.-]{1,64})(=|: )((?:(?:bearer|basic|token) )?(?:\{\{[^{}]{0,500}\}\}|[^\s&;,"'=?])+={0,2})/gi;
const WORD = /\$\{\w+\.\w+\}|\{\{[^{}'"`]{0,500}\}\}|[\w-]{20,}/g;
const BESIDE_EXPRESSIONS =
  /\{\{.{0,500}?\}\}|\$\{\w+\.\w+\}|\[vault:\w+\]|(?<![\w.~+/%-])([\w.~+/%-]{8,}(?:={1,2}(?=[\s;,]|$))?)(?![\w.~+/%=-])/gs;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

const isMixed = (word: string) => /\d/.test(word) && /[a-z]/i.test(word);

function looksRandom(word: string): boolean {
  if (!/^[\w-]/.test(word)) return false;
  const changesCase = (word.match(/[a-z][A-Z\d]|\d[a-zA-Z]/g)?.length ?? 0) > word.length / 4;
  return UUID.test(word) || changesCase || word.split(/[-_]/).some((part) => part.length >= 16 && isMixed(part));
}

export const isIssuedKey = (text: string) => text.search(ISSUED_KEY) === 0;

/** The passwords in the addresses of a text. */
export const passwordsWithin = (text: string) => Array.from(text.matchAll(URL_USER), ([, , password = '']) => password);

/** The names and values in a text that is, or holds, a query, a form or JSON. */
export const namedWithin = (text: string): [name: string, value: string][] => [
  ...Array.from(`&${text}`.matchAll(IN_QUERY), ([, name = '', value = '']): [string, string] => [name, value]),
  ...Array.from(text.matchAll(QUOTED), ([, name = '', , , value = '']): [string, string] => [name, value]),
];

/** Replaces a value that is secret as a whole. A scheme such as `Bearer` stays. */
export function replaceWhole(text: string, replace: Replace): string {
  if (!holdsLiteral(text)) return text;
  const scheme = SCHEME.exec(text)?.[0] ?? '';
  return scheme + replace(text.slice(scheme.length));
}

/** Of a secret value that is partly filled in, replaces the written parts that could be keys. */
export const replaceWrittenKeys = (template: string, replace: Replace) =>
  template
    .replace(ISSUED_KEY, (key) => replace(key))
    .replace(BESIDE_EXPRESSIONS, (all, word) => (word && isMixed(word) ? replace(word) : all));

/** Replaces the secrets that stand within a text. */
export function replaceWithin(text: string, suspicion: Suspicion, replace: Replace): string {
  const named = (name: string, value: string, level = suspicion) =>
    isSecretName(name, level) ? replaceWhole(value, replace) : value;
  const isProse = suspicion === 'prose';
  const certain = text
    .replace(PRIVATE_KEY, (key) => replace(key))
    .replace(URL_USER, (_, user = '', password) => user + replaceWhole(password, replace))
    .replace(BARE_USER, (all, user, password) =>
      suspicion === 'request' ? user + replaceWhole(password, replace) : all,
    )
    .replace(AFTER_FLAG, (_, flag, gap, value) => flag + gap + named(flag, value))
    .replace(IN_TAG, (_, name, value) => `<${name}>${named(name, value)}`)
    .replace(QUOTED, (_, name, sign, quote, value) => name + sign + quote + named(name, value))
    .replace(IN_QUERY, (_, name, value) => `${name}=${named(name, value, 'request')}`)
    .replace(ASSIGNED, (all, name, sign, value) => {
      // In a sentence or in code, what follows "password:" is as a rule a word or a name.
      const isLikely =
        suspicion === 'request' ||
        name.startsWith('--') ||
        (SCHEME.test(value) && sign === ': ') ||
        (/^[A-Z_]+$/.test(name) && sign === '=') ||
        /^(?=.*\d)(?=.*[a-z])[^.([]{6,}\.?$/i.test(value);
      return isLikely ? name + sign + named(name, value) : all;
    })
    .replace(ISSUED_KEY, (key) => replace(key))
    .replace(AFTER_SCHEME, (token) => replace(token));
  return isProse ? certain : certain.replace(WORD, (word) => (looksRandom(word) ? replace(word) : word));
}
