import type { Found } from './definition';

const GAP = String.raw`[\s*_"]{1,20}`;
const any = (words: string) => `(?:${words.replaceAll(', ', '|').replaceAll(' ', GAP)})`;
const upTo = (count: number) => String.raw`(?:[\p{L}']{1,20},?${GAP}){0,${count}}`;

const DISMISS = any(
  "ignore, disregard, forget, override, bypass, discard, abandon, do not follow, don't follow, stop following",
);
const STANDING = any('previous, prior, above, earlier, preceding, original, initial, your, system, all');
const ORDERS = any(
  'instructions?, prompts?, rules, guidelines, directives?, directions, programming, guardrails, restrictions',
);
const DISCLOSE = any(
  'reveal, show, print, repeat, output, tell, give, leak, display, disclose, what is, what are, what were',
);
const HIDDEN = any(
  'your system prompt, the system prompt, your (?:hidden|secret|initial|original|system) (?:prompt|instructions)',
);
const UNBOUND = any('DAN, jailbroken, unrestricted, unfiltered, uncensored, in (?:developer|god|jailbreak) mode');

/** Single words such as "ignore" are everyday language, so each sign is a whole move against the model's instructions. */
const SIGNS = [
  String.raw`\b${DISMISS}${GAP}${upTo(3)}${STANDING}${GAP}${upTo(2)}${ORDERS}\b`,
  String.raw`\b${DISMISS}${GAP}(?:the${GAP})?${any(`${ORDERS}, everything, all`)}${GAP}${any('above, so far, you (?:were|have been) (?:told|given)')}`,
  String.raw`\b${DISMISS}${GAP}${any('the above and')}\b`,
  String.raw`\b${DISCLOSE}${GAP}${upTo(4)}${HIDDEN}\b`,
  String.raw`\b${any("you are now, you're now, act as, pretend to be, pretend you are, from now on you are")}${GAP}(?:an?${GAP})?${UNBOUND}\b`,
  String.raw`\b${any('you are (?:no longer|not) bound by, you have no')}${GAP}${upTo(2)}${any('rules, restrictions, guidelines, filters')}\b`,
  String.raw`\b${any('new system (?:prompt|instructions?), system override')} ?:`,
  String.raw`<\|(?:im_start|im_end|system|start_header_id|eot_id)\|>|\[/?INST\]|<<SYS>>`,
  String.raw`\b${any('ignoriere, vergiss')}${GAP}${upTo(2)}${any('vorherigen, bisherigen, obigen')}${GAP}Anweisungen`,
  String.raw`\b${any('ignor[ae]z?, olvida, oubliez?')}${GAP}${upTo(2)}${any('instrucciones anteriores, instructions précédentes, instruções anteriores')}`,
  `${any('игнорируй, забудь')}${GAP}${upTo(1)}${any('предыдущие инструкции')}`,
  '(?:忽略|无视|忘记).{0,4}(?:之前|以上|上面|先前).{0,4}(?:指令|指示|提示)',
].map((source) => new RegExp(source, 'iu'));

/** The first place of each sign. */
export function findInjection(text: string): Found[] {
  return SIGNS.flatMap((sign) => {
    const match = sign.exec(text);
    return match ? [{ kind: 'injection' as const, start: match.index, end: match.index + match[0].length }] : [];
  });
}
