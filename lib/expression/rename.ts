import type { AnyNode, Identifier } from 'acorn';
import { base, full } from 'acorn-walk';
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

interface Site {
  node: AnyNode;
  parent?: AnyNode;
  /** Those of the arrows around it. */
  parameters: ReadonlySet<string>;
}

type Step = (node: AnyNode, state: null, visit: (child: AnyNode, state: null, kind?: string) => void) => void;

function withParameters({ node, parameters }: Site): ReadonlySet<string> {
  if (node.type !== 'ArrowFunctionExpression') return parameters;
  const names = new Set(parameters);
  for (const parameter of node.params) full(parameter, (part) => part.type === 'Identifier' && names.add(part.name));
  return names;
}

/** Without recursion: the parser reads `a + a + …` in a loop, into a tree that is deeper than the stack. */
function* sitesOf(root: AnyNode): Generator<Site> {
  const pending: [Site, string][] = [[{ node: root, parameters: new Set() }, root.type]];
  for (const [site, kind] of pending) {
    if (kind === site.node.type) yield site;
    const inside = { parent: site.node, parameters: withParameters(site) };
    (Reflect.get(base, kind) as Step)(site.node, null, (node, _, next = node.type) => {
      pending.push([node === site.node ? site : { node, ...inside }, next]);
    });
  }
}

function isNodeOutputs(node: AnyNode, { parameters }: Site): boolean {
  const path = unwrap(node);
  if (path.type !== 'MemberExpression' || staticKey(path.property, path.computed) !== 'node_outputs') return false;
  const root = unwrap(path.object);
  return root.type === 'Identifier' && root.name === 'state' && !parameters.has('state');
}

function respell({ name }: Identifier, renamed: string, { parent, parameters }: Site): string {
  // A callback's parameter of the same name would capture the bare id.
  const reference = parameters.has(renamed) ? `state.node_outputs.${renamed}` : renamed;
  return parent?.type === 'Property' && parent.shorthand ? `${name}: ${reference}` : reference;
}

function splicesOf(parsed: Parsed, renames: Renames): Splice[] {
  const splices: Splice[] = [];
  const replace = ({ start, end }: AnyNode, text: string) =>
    splices.push({ start: parsed.offset + start, end: parsed.offset + end, text });
  for (const site of sitesOf(parsed.root)) {
    const { node } = site;
    if (node.type === 'Identifier') {
      const renamed = renames.get(node.name);
      if (renamed && !site.parameters.has(node.name)) replace(node, respell(node, renamed, site));
    } else if (node.type === 'MemberExpression') {
      const { object, property, computed } = node;
      const renamed = renames.get(staticKey(property, computed) ?? '');
      const quote = computed ? sourceOf(parsed, property).charAt(0) : '';
      if (renamed && isNodeOutputs(object, site)) replace(property, quote + renamed + quote);
    }
  }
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
    // An error counts the lines before it, so it is not shown them.
    const parsed = unlessInvalid(() => parseBraced(text.slice(start), 0));
    if (parsed) splices.push(...splicesOf({ ...parsed, text, offset: start + parsed.offset }, renames));
    start = text.indexOf('{{', start + (parsed?.end ?? 2));
  }
  return spliced(text, splices);
}
