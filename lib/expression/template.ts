import { asText, checkLimits } from '../json';
import { LIMITS } from '../limits';
import { type Bindings, type Evaluate, RESOURCE_REFERENCE } from './bindings';
import { compileParsed } from './compile';
import { explain, invalid, missingValue } from './errors';
import { checkLength, refuel } from './fuel';
import { percentEncode } from './globals';
import { refuseMisspeltReference } from './misspelt';
import { parseBraced, sourceOf } from './parse';
import { compileUrl } from './url';

/** Where a filled template is used, which decides how its values are escaped. */
export type Place = 'text' | 'url' | 'json' | 'form' | 'html' | 'markup' | 'pieces';

/** A template's own texts, and the values between them, for a place that keeps the two apart. */
export class Pieces {
  constructor(
    readonly texts: string[],
    readonly values: unknown[],
  ) {}
}

/** A place for a value, and the literal text that follows it. */
export interface Slot<C> {
  read: Evaluate<C>;
  source: string;
  tail: string;
}

export interface Template<C> {
  head: string;
  slots: Slot<C>[];
}

type Escape = (value: unknown) => string;

const OPENING = new RegExp(String.raw`\{\{|${RESOURCE_REFERENCE}`);

/** Whether the text holds `{{`, or a reference to a variable or a credential. */
export function isTemplate(source: string): boolean {
  return OPENING.test(source);
}

function required<C>(evaluate: Evaluate<C>, source: string): Evaluate<C> {
  return (context) => {
    let value: unknown;
    try {
      value = evaluate(context);
    } catch (error) {
      throw explain(error, source);
    }
    if (value === undefined) throw missingValue(source);
    return value;
  };
}

function split<C>(text: string, bindings: Bindings<C>): Template<C> {
  const opening = new RegExp(OPENING, 'g');
  const literals: string[] = [];
  const values: Omit<Slot<C>, 'tail'>[] = [];
  let position = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    if (values.length === LIMITS.expressionsPerText) {
      throw invalid(text, match.index, `A text may hold at most ${LIMITS.expressionsPerText} expressions.`);
    }
    bindings.count?.();
    refuseMisspeltReference(text, position, match.index);
    literals.push(text.slice(position, match.index));
    const [reference, kind, name] = match;
    if (name === undefined) {
      const parsed = parseBraced(text, match.index);
      const source = sourceOf(parsed, parsed.root);
      values.push({ source, read: required(compileParsed(parsed, bindings), source) });
      opening.lastIndex = parsed.end;
    } else {
      const read = kind === 'variable' ? bindings.variable(name) : bindings.credential(name);
      values.push({ source: reference, read: required(read, reference) });
    }
    position = opening.lastIndex;
  }
  refuseMisspeltReference(text, position);
  const [head = '', ...tails] = [...literals, text.slice(position)];
  return { head, slots: values.map((value, index) => ({ ...value, tail: tails[index] ?? '' })) };
}

function asJson(value: unknown): string {
  checkLimits(value);
  return JSON.stringify(value);
}

const asJsonContent: Escape = (value) => JSON.stringify(asText(value)).slice(1, -1);
const asFormValue: Escape = (value) => percentEncode(asText(value));

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };
const withEntities = (characters: RegExp) => (value: unknown) =>
  asText(value).replace(characters, (found) => ENTITIES[found] ?? found);
/** Slack's markup knows only these three entities. */
export const asMarkup: Escape = withEntities(/[&<>]/g);
const asHtml: Escape = withEntities(/[&<>"']/g);

/** One escape for each slot. The text must be JSON whatever the values are, which is checked here. */
function jsonEscapes<C>(text: string, { head, slots }: Template<C>): Escape[] {
  let quoted = false;
  let before = head;
  let sample = head;
  const escapes = slots.map(({ tail }) => {
    for (const [token] of before.matchAll(/\\.|"/gs)) if (token === '"') quoted = !quoted;
    before = tail;
    // No escape sequence goes on with an x, so a value that follows half of one is refused too.
    sample += (quoted ? 'x' : 'null') + tail;
    return quoted ? asJsonContent : asJson;
  });
  try {
    JSON.parse(sample);
  } catch {
    throw invalid(text, 0, 'This is not JSON. Check its quotes, commas and brackets; a key needs double quotes.');
  }
  return escapes;
}

function concatenated<C>({ head, slots }: Template<C>, escapeAt: (index: number) => Escape | undefined): Evaluate<C> {
  const parts = slots.map(({ read, tail }, index) => ({ read, tail, write: escapeAt(index) ?? asText }));
  return (context) => {
    let text = head;
    for (const { read, write, tail } of parts) {
      text += write(read(context)) + tail;
      checkLength(text.length);
    }
    return text;
  };
}

function compileFor<C>(place: Place, text: string, template: Template<C>): Evaluate<C> {
  if (place === 'url') return compileUrl(template);
  if (place === 'html' || place === 'markup')
    return concatenated(template, () => (place === 'html' ? asHtml : asMarkup));
  if (place === 'pieces') {
    const texts = [template.head, ...template.slots.map(({ tail }) => tail)];
    return (context) =>
      new Pieces(
        texts,
        template.slots.map(({ read }) => read(context)),
      );
  }
  if (place === 'json') {
    const escapes = jsonEscapes(text, template);
    return concatenated(template, (index) => escapes[index]);
  }
  const [first, second] = template.slots;
  if (first && !second && template.head === '' && first.tail === '') return first.read;
  return concatenated(template, () => (place === 'form' ? asFormValue : asText));
}

/** Text with `{{ }}` and references in it. What a value holds is never scanned for more of them. */
export function compileTemplate<C>(source: string, bindings: Bindings<C>, place: Place = 'text'): Evaluate<C> {
  if (!isTemplate(source)) return () => source;
  const fill = compileFor(place, source, split(source, bindings));
  return (context) => {
    refuel();
    try {
      return fill(context);
    } catch (error) {
      throw explain(error, source);
    }
  };
}
