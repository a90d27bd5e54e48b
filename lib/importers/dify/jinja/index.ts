import type { z } from 'zod';
import { LIMITS } from '@/lib/limits';
import { verbatim } from '../../translation';
import type { namedSelectors } from '../document';
import type { Step } from '../step';
import { braced, literal, orElse, truthOf, typed, type Value, withoutFiles } from '../values';
import { type Names, Reader } from './expressions';
import { bounded, itemOf, itemsOf, printed, unsure } from './filters';
import { beyond, type Tag, tagsOf } from './tags';

/** Text, or an expression that gives text. */
type Piece = string | { source: string };

const joined = (pieces: Piece[]) =>
  bounded(pieces.map((piece) => (typeof piece === 'string' ? literal(piece) : piece.source)).join(' + ') || '""');

function within(outer: Names, own: Record<string, Value>): Names {
  const names = new Map(Object.entries(own));
  return (name) => names.get(name) ?? outer(name);
}

class Template {
  private position = 0;

  constructor(private readonly tags: Tag[]) {}

  /** Reads up to one of the closing statements, and gives the rest of that statement too. */
  block(given: Names, closings: string[], depth: number): { pieces: Piece[]; closing?: string; reader: Reader } {
    if (depth > LIMITS.loopDepth) throw beyond('blocks that are nested very deeply');
    const assigned = new Map<string, Value>();
    const names: Names = (name) => assigned.get(name) ?? given(name);
    const pieces: Piece[] = [];
    for (let tag = this.tags[this.position++]; tag; tag = this.tags[this.position++]) {
      if (tag.kind === 'text') {
        if (tag.text) pieces.push(tag.text);
        continue;
      }
      const reader = new Reader(tag.words, names);
      const word = tag.kind === 'statement' ? reader.next() : undefined;
      if (word === undefined) pieces.push({ source: printed(reader.rest()) });
      else if (closings.includes(word)) return { pieces, closing: word, reader };
      else if (word === 'if') pieces.push({ source: this.branches(reader, names, depth) });
      else if (word === 'for') pieces.push({ source: this.loop(reader, names, depth) });
      // What an `if` sets outlives it, which a branch of an expression cannot say.
      else if (word === 'set' && !closings.includes('endif')) {
        const name = reader.next();
        reader.expect('=');
        assigned.set(name, reader.rest());
      } else throw beyond(`{% ${word} %}${word === 'set' ? ' inside an if' : ''}`);
    }
    if (closings.length > 0) throw beyond('a block that is never closed');
    return { pieces, reader: new Reader([], names) };
  }

  private branches(first: Reader, names: Names, depth: number): string {
    let [source, test] = ['', first];
    for (;;) {
      const when = truthOf(test.rest());
      const { pieces, closing, reader } = this.block(names, ['elif', 'else', 'endif'], depth + 1);
      source = bounded(`${source}${when} ? ${joined(pieces)} : `);
      if (closing !== 'elif')
        return `(${source}${joined(closing === 'else' ? this.block(names, ['endif'], depth + 1).pieces : [])})`;
      test = reader;
    }
  }

  private loop(reader: Reader, names: Names, depth: number): string {
    const targets = [reader.next()];
    while (reader.take(',')) targets.push(reader.next());
    reader.expect('in');
    const list = itemsOf(reader.rest(true));
    // No node or input has a $ in its name, so these hide none.
    const [item, index, all] = [`$item${depth || ''}`, `$index${depth || ''}`, `$list${depth || ''}`];
    const own = targets.map((name, at) => [
      name,
      targets.length > 1 ? unsure('any', `${item}[${at}]`) : itemOf(list, item),
    ]);
    const inner = within(names, {
      ...Object.fromEntries(own),
      'loop.index': typed('number', `(${index} + 1)`),
      'loop.index0': typed('number', index),
      'loop.first': typed('boolean', `(${index} === 0)`),
      'loop.last': typed('boolean', `(${index} === ${all}.length - 1)`),
      'loop.length': typed('number', `${all}.length`),
    });
    const { pieces, closing } = this.block(inner, ['else', 'endfor'], depth + 1);
    const passes = `${list.source}.map((${item}, ${index}, ${all}) => ${joined(pieces)}).join("")`;
    if (closing === 'endfor') return passes;
    return `(${list.source}.length > 0 ? ${passes} : ${joined(this.block(names, ['endfor'], depth + 1).pieces)})`;
  }
}

/** The template that gives the same text. A variable with no value is None there, and null here. */
export function fromJinja(template: string, variables: z.output<typeof namedSelectors>, step: Step): string {
  const selectors = new Map(variables.map(({ variable, value_selector }) => [variable, value_selector]));
  const names: Names = (name) => {
    const selector = selectors.get(name);
    if (!selector) return undefined;
    const value = withoutFiles(step.find(selector) ?? unsure('string', 'null'));
    return { ...value, source: orElse(value, 'null') };
  };
  const tags = tagsOf(template);
  const { pieces } = new Template(tags).block(names, [], 0);
  // Dify used to paste a template into a Python literal, which undid its escapes. A file does not say if its Dify did.
  if (tags.some((tag) => tag.kind === 'text' && /\\[nt\\"']/.test(tag.text)))
    step.remarks.push('Escapes such as \\n in its text stay as written. Older versions of Dify made them line breaks.');
  // Texts that a comment kept apart are escaped together.
  const merged: Piece[] = [];
  for (const piece of pieces)
    merged.push(typeof piece === 'string' && typeof merged.at(-1) === 'string' ? merged.pop() + piece : piece);
  return merged.map((piece) => (typeof piece === 'string' ? verbatim(piece) : braced(piece.source))).join('');
}
