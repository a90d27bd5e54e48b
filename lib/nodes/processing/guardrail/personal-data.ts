// Every repetition in these patterns is bounded, which keeps the time linear in the length of the text.
import ipaddr from 'ipaddr.js';
import type { Found } from './definition';
import { findPhones } from './phones';
import { findRepeats } from './repeats';

const mailbox = (letters: string) => String.raw`[${letters}\d_][${letters}\p{M}\d_.%+'=&#-]{0,63}`;
// Chinese or Thai text runs right up to an address, so scripts that are written with spaces are tried first.
const NAME = `${mailbox(String.raw`\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}`)}|${mailbox(String.raw`\p{L}`)}`;
const DOMAIN = String.raw`(?:[\p{L}\p{M}\d-]{1,63}\.){1,8}(?:[a-zA-Z]{2,24}|\p{L}[\p{L}\p{M}]{1,23})`;
const EMAIL = new RegExp(`@(?<=(${NAME})@)${DOMAIN}`, 'gu');
const CARD = /(?<!\d|(?<!\d{4})\d\.)(?=(\d{12,19}(?!\d)|\d{4}(?:(?: ?- ?|\s{1,2}|\.)\d{1,6}(?!\d)){2,4}))/g;
const IBAN = /(?=([a-z]{2}\d\d(?:[ -]?[a-z\d]){11,30}))/gi;
const SSN = /(?<!\d)\d{3}([ .-])\d\d\1\d{4}(?!\d)|\d{9}(?<=(?:\bssn|social security)\D{0,25}\d{9})(?!\d)/gi;
const IPV4 = /(?<!\d|\d\.)(?:(?:25[0-5]|2[0-4]\d|[01]?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|[01]?\d?\d)(?!\d|\.\d)/g;
const IPV6 = /(?:(?<!\w)|(?<=\\[nrt]))(?:[\da-f]{1,4}|(?=::))(?:::?[\da-f]{1,4}){1,7}(?:(?:\.\d{1,3}){3}|::)?(?!\w)/gi;

function isCard(written: string): boolean {
  const digits = written.replace(/\D/g, '');
  // Thirteen digits that begin with 1 are a time in milliseconds, and no issuer's number.
  if (digits.length < 12 || digits.length > 19 || /^(?:1\d{12}|0+)$/.test(digits)) return false;
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const value = Number(digits[digits.length - 1 - place]) * (1 + (place % 2));
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

/** A card's expiry date may follow it, so shorter runs of its groups are tried too. */
function cardLength(candidate: string): number {
  const ends = Array.from(candidate.matchAll(/\d+/g), (group) => group.index + group[0].length);
  return ends.findLast((end) => end >= 12 && isCard(candidate.slice(0, end))) ?? 0;
}

const mod97 = (remainder: number, value: number) => (remainder * (value > 9 ? 100 : 10) + value) % 97;

/** The longest start that ends at a word's end and passes the check of ISO 13616. */
function ibanLength(candidate: string): number {
  const head = Array.from(candidate.slice(0, 4), (character) => Number.parseInt(character, 36));
  let [remainder, count, length] = [0, head.length, 0];
  for (let at = head.length; at < candidate.length; at++) {
    const value = Number.parseInt(candidate.charAt(at), 36);
    if (Number.isNaN(value)) continue;
    remainder = mod97(remainder, value);
    if (++count >= 15 && ' -'.includes(candidate.charAt(at + 1)) && head.reduce(mod97, remainder) === 1)
      length = at + 1;
  }
  return length;
}

function* candidates(text: string): Generator<Found> {
  const at = (kind: Found['kind'], start: number, length: number) => ({ kind, start, end: start + length });
  for (const { index, 0: domain, 1: name = '' } of text.matchAll(EMAIL)) {
    yield at('email', index - name.length, name.length + domain.length);
  }
  for (const { index, 1: candidate = '' } of text.matchAll(IBAN)) {
    const startsWord = /(?:^|[^a-z\d]|\\[nrt]|iban)$/i.test(text.slice(Math.max(0, index - 4), index));
    if (startsWord) yield at('iban', index, ibanLength(candidate));
  }
  for (const { index, 1: candidate = '' } of text.matchAll(CARD)) yield at('card', index, cardLength(candidate));
  for (const { index, 0: found } of text.matchAll(SSN)) yield at('ssn', index, found.length);
  for (const { index, 0: found } of text.matchAll(IPV4)) yield at('ip', index, found.length);
  for (const { index, 0: found } of text.matchAll(IPV6)) {
    // `a[::2]` and `Add::Face` are code.
    const isLikely = found.length > 6 && /\d/.test(found) && /::|(?::.+){6}/.test(found);
    if (isLikely && ipaddr.IPv6.isValid(found)) yield at('ip', index, found.length);
  }
  yield* findPhones(text);
}

/** In order, with overlapping findings joined, so that no part of either is left. */
function joined(findings: Found[]): Found[] {
  const result: Found[] = [];
  for (const found of findings.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && found.start < last.end) last.end = Math.max(last.end, found.end);
    else result.push({ ...found });
  }
  return result;
}

export function findPersonalData(text: string): Found[] {
  const all: Found[] = [];
  for (const found of candidates(text)) if (found.end > found.start) all.push(found);
  const hidden = joined(all);
  return joined([...hidden, ...findRepeats(text, all, hidden)]);
}
