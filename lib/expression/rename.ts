import type { AnyNode, Identifier } from 'acorn';
import { ancestor, full } from 'acorn-walk';
import { MillraceError } from '../errors';
import { type Parsed, parseBare, parseBraced, sourceOf, unwrap } from './parse';
import { staticKey } from './paths';

/** New node ids, by their old ones. */
export type Renames = ReadonlyMap<string, string>;

interface Splice {
  start: number;
  end: number;
  text: string;
}

function isParameter(name: string, ancestors: AnyNode[]): boolean {
  let found = false;
  for (const parameter of ancestors.flatMap((node) => (node.type === 'ArrowFunctionExpression' ? node.params : []))) {
    full(parameter, (part) => {
      found ||= part.type === 'Identifier' && part.name === name;
    });
  }
  return found;
}

function isNodeOutputs(node: AnyNode, ancestors: AnyNode[]): boolean {
  const path = unwrap(node);
  if (path.type !== 'MemberExpression' || staticKey(path.property, path.computed) !== 'node_outputs') return false;
  const root = unwrap(path.object);
  return root.type === 'Identifier' && root.name === 'state' && !isParameter('state', ancestors);
}

function respell({ name }: Identifier, renamed: string, ancestors: AnyNode[]): string {
  // A callback's parameter of the same name would capture the bare id.
  const reference = isParameter(renamed, ancestors) ? `state.node_outputs.${renamed}` : renamed;
  const parent = ancestors.at(-2);
  return parent?.type === 'Property' && parent.shorthand ? `${name}: ${reference}` : reference;
}

function splicesOf(parsed: Parsed, renames: Renames): Splice[] {
  const splices: Splice[] = [];
  const replace = ({ start, end }: AnyNode, text: string) =>
    splices.push({ start: parsed.offset + start, end: parsed.offset + end, text });
  ancestor(parsed.root, {
    Identifier(node, _state, ancestors) {
      const renamed = renames.get(node.name);
      if (renamed && !isParameter(node.name, ancestors)) replace(node, respell(node, renamed, ancestors));
    },
    MemberExpression({ object, property, computed }, _state, ancestors) {
      const renamed = renames.get(staticKey(property, computed) ?? '');
      if (!renamed || !isNodeOutputs(object, ancestors)) return;
      const quote = computed ? sourceOf(parsed, property).charAt(0) : '';
      replace(property, quote + renamed + quote);
    },
  });
  return splices;
}

function spliced(text: string, splices: Splice[]): string {
  let result = '';
  let position = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(position, splice.start) + splice.text;
    position = splice.end;
  }
  return result + text.slice(position);
}

function unlessInvalid(parse: () => Parsed): Parsed | undefined {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof MillraceError)) throw error;
  }
}

/** Rewrites the references to nodes in a bare expression. One that does not parse is left as it is. */
export function renameInExpression(source: string, renames: Renames): string {
  const parsed = unlessInvalid(() => parseBare(source));
  return parsed ? spliced(source, splicesOf(parsed, renames)) : source;
}

/** Rewrites the references to nodes in each `{{ }}` that parses, and leaves all other text as it is. */
export function renameInTemplate(text: string, renames: Renames): string {
  const splices: Splice[] = [];
  for (let start = text.indexOf('{{'); start >= 0; ) {
    const parsed = unlessInvalid(() => parseBraced(text, start));
    if (parsed) splices.push(...splicesOf(parsed, renames));
    start = text.indexOf('{{', parsed?.end ?? start + 2);
  }
  return spliced(text, splices);
}
