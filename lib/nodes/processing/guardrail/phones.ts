import type { Found } from './definition';

const CANDIDATE =
  /(?<!\d|\d\.)(?:\(?\+ ?)?(?:\(\d{1,5}\)|\d{1,15})(?:[ .-]?\(\d{1,5}\)|(?:[ .-]|(?<=\)) ?)\d{1,12}){0,7}(?!\d)/g;
const EXTENSION = /^ ?(?:x|ext\.?) ?\d{1,6}/i;
const NORTH_AMERICAN = /(?<!\d)(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}(?!\d)/g;
const DATE = /^(?:(?:19|20)\d\d([.-])\d\d?\1\d\d?|\d\d?([.-])\d\d?\2(?:19|20)\d\d|(?:19|20)\d\d-(?:19|20)\d\d)(?: |$)/;

/** A country code, an area code in brackets, or a trunk prefix followed by groups. */
const UNMISTAKABLE = /^(?:\(?\+(?!\d+\.\d{1,7}$)|\(\d{2,5}\)|0\d{1,4}[ .-](?=(?:\D?\d){6}))/;
const CUE =
  /phone|\b(?:t[eé]l(?:[eé]fono?e?)?|mobile?|cell|fax|call(?:ed|ing)?|dial|ring|sms|whatsapp|(?:text|reach|contact|message) (?:me|us|him|her|them)|my number)\b|电话|手机|電話|телефон/i;
const CUE_AFTER = /^[ (-]{1,3}(?:office|home|work|mobile|cell|fax)\b/i;
const CUE_REACH = 40;

/** Numbers that look like nothing else, and any other of a phone number's length that the words near it call one. */
export function* findPhones(text: string): Generator<Found> {
  for (const { index, 0: found } of text.matchAll(NORTH_AMERICAN))
    yield { kind: 'phone', start: index, end: index + found.length };

  for (const { index: start, 0: written } of text.matchAll(CANDIDATE)) {
    if (written.length < 7 || DATE.test(written)) continue;
    if (written.replace(/\D/g, '').length < 7) continue;
    const after = text.slice(start + written.length, start + written.length + CUE_REACH);
    const extension = EXTENSION.exec(after)?.[0] ?? '';
    const before = text.slice(Math.max(0, start - CUE_REACH), start);
    // Digits that go on from a word are part of an id.
    const standsAlone = !/\w-$|[a-z]{2}$/i.test(before) || written.startsWith('+');
    if ((standsAlone && UNMISTAKABLE.test(written)) || extension || CUE.test(before) || CUE_AFTER.test(after))
      yield { kind: 'phone', start, end: start + written.length + extension.length };
  }
}
