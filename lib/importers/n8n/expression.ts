import { type AnyNode, type Expression, type Identifier, parseExpressionAt } from 'acorn';
import { MillraceError } from '@/lib/errors';
import { compileExpression, isReservedWord, RESOURCE_NAME } from '@/lib/expression';
import { isObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { Untranslatable } from '../translation';
import { endItem } from './earlier';
import { pick, type Shape } from './shape';
import { listOf, type Stream } from './streams';

/** What n8n's names stand for at one node. Without a node's name, they are about its input. */
export interface Meanings {
  item(name?: string): Shape;
  all(name?: string): Stream;
  variable(name: string): string;
  /** `$fromAI`, in a tool. */
  argument?(key: string, description: unknown, type: unknown, fallback: unknown): string;
}

/** A member, or the arguments of a call. */
export type Link = string | number | unknown[];

export const childrenOf = (node: AnyNode) =>
  Object.values(node)
    .flat()
    .filter((child): child is AnyNode => isObject(child) && typeof child.type === 'string');

export function* everyNode(root: AnyNode): Generator<AnyNode> {
  const nodes = [root];
  for (const node of nodes) {
    yield node;
    for (const child of childrenOf(node)) nodes.push(child);
  }
}

/** `$('A').item.json` as its root and links, as far as they are written out. Each link has the place where it ends. */
export function chainOf(node: AnyNode): { root: Identifier; links: Link[]; ends: number[] } | undefined {
  if (node.type === 'Identifier') return { root: node, links: [], ends: [node.end] };
  let inner: AnyNode;
  let link: Link | undefined;
  if (node.type === 'MemberExpression') {
    const { object, property, computed } = node;
    inner = object;
    if (!computed && property.type === 'Identifier') link = property.name;
    else if (property.type === 'Literal' && /string|number/.test(typeof property.value)) link = property.value as Link;
  } else if (node.type === 'CallExpression') {
    inner = node.callee;
    if (node.arguments.every(({ type }) => type === 'Literal'))
      link = node.arguments.map((one) => one.type === 'Literal' && one.value);
  } else return undefined;
  const chain = link === undefined ? undefined : chainOf(inner);
  chain?.links.push(link as Link);
  chain?.ends.push(node.end);
  return chain;
}

export const isBareCall = (link: Link | undefined) => Array.isArray(link) && link.length === 0;

/** What a chain that begins with one of n8n's names means, and how many links that takes. */
function meaningOf(root: string, links: Link[], meanings: Meanings): [Shape, number] | undefined {
  const [first, second] = links;
  const ofNode = (name: string | undefined, start: number): [Shape, number] | undefined => {
    const [part, call, field] = links.slice(start);
    if (part === 'item' && call === 'json') return [meanings.item(name), start + 2];
    if (!isBareCall(call)) return undefined;
    if (part === 'all') return [`${listOf(meanings.all(name))}.map(row => ({ json: row }))`, start + 2];
    if ((part === 'first' || part === 'last') && field === 'json')
      return [endItem(meanings.all(name), part), start + 3];
  };
  if (root === '$json') return [meanings.item(), 0];
  if (root === '$input') return ofNode(undefined, 0);
  if (root === '$' && Array.isArray(first) && first.length === 1) return ofNode(String(first[0]), 1);
  if (root === '$node' && typeof first === 'string' && second === 'json') {
    // It goes by position, which is the same as by descent only where the node gave one item.
    const { items } = meanings.all(first);
    return 'one' in items ? [items.one, 2] : undefined;
  }
  if (/^\$(env|vars)$/.test(root) && typeof first === 'string' && RESOURCE_NAME.test(first))
    return [meanings.variable(first), 1];
  if (root === '$execution' && first === 'id') return ['sys.runId', 1];
  if (/^\$fromai$/i.test(root) && Array.isArray(first) && meanings.argument)
    return [meanings.argument(String(first[0]), first[1], first[2], first[3]), 1];
}

function parse(source: string): Expression {
  try {
    if (source.length <= LIMITS.expressionCharacters) {
      const root = parseExpressionAt(source, 0, { ecmaVersion: 2023, preserveParens: true });
      if (/^[\s;]*$/.test(source.slice(root.end).replace(/\/\/.*/g, ''))) return root;
    }
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw new Untranslatable('One of its expressions cannot be read as one expression of JavaScript.');
}

/** What an expression encodes for a URL, if that is all it does, and else the expression. */
export function withoutEncoding(source: string): string {
  const root = parse(source);
  if (root.type !== 'CallExpression' || root.callee.type !== 'Identifier') return source;
  const [value] = root.arguments;
  return value && root.callee.name === 'encodeURIComponent' ? source.slice(value.start, value.end) : source;
}

const NO_VALUE = () => undefined;

function check(source: string): string {
  try {
    compileExpression(source, {
      path: () => ({ read: NO_VALUE, length: 1 }),
      variable: () => NO_VALUE,
      credential: () => NO_VALUE,
    });
    return source;
  } catch (error) {
    if (!(error instanceof MillraceError)) throw error;
    throw new Untranslatable(`One of its expressions has no counterpart here. ${error.message}`);
  }
}

/** One of n8n's expressions as one of ours, which can stand beside any operator. */
export function translateExpression(source: string, meanings: Meanings): string {
  const root = parse(source);
  const parameters = new Set(
    [...everyNode(root)]
      .flatMap((node) =>
        node.type === 'ArrowFunctionExpression' ? node.params.flatMap((one) => [...everyNode(one)]) : [],
      )
      .flatMap((node) => (node.type === 'Identifier' ? node.name : [])),
  );
  const write = (node: AnyNode, isCallee = false): string => {
    if (node.type === 'BlockStatement')
      throw new Untranslatable('One of its expressions has statements in a callback.');
    const chain = chainOf(node);
    if (chain) {
      const { root: start, links, ends } = chain;
      const rest = (used: number) => source.slice(ends[used], node.end);
      // No id begins with _, so a callback's parameter never hides a node.
      if (parameters.has(start.name)) return `_${start.name}${rest(0)}`;
      if (isReservedWord(start.name)) return start.name + rest(0);
      const meaning = meaningOf(start.name, links, meanings);
      if (!meaning) throw new Untranslatable(`Expressions here have no counterpart of this use of ${start.name}.`);
      const [shape, used] = meaning;
      const call = [...links, ...(isCallee ? [[]] : [])].findIndex((link, at) => at > used && Array.isArray(link));
      const path = links.slice(used, call < 0 ? undefined : call - 1) as (string | number)[];
      const value = pick(shape, path);
      if (links[call - 1] === 'toJsonString' && isBareCall(links[call]))
        return `JSON.stringify(${value})${rest(call + 1)}`;
      return value + rest(used + path.length);
    }
    if (node.type === 'Property' && node.shorthand)
      return `${source.slice(node.key.start, node.key.end)}: ${write(node.value)}`;
    const name = 'computed' in node && !node.computed && ('key' in node ? node.key : node.property);
    let [text, from] = ['', node.start];
    for (const child of childrenOf(node).sort((a, b) => a.start - b.start)) {
      if (child === name) continue;
      text += source.slice(from, child.start) + write(child, node.type === 'CallExpression' && child === node.callee);
      from = child.end;
    }
    return text + source.slice(from, node.end);
  };
  const isTight = /^(Identifier|Literal|TemplateLiteral|(Member|Call|Chain|Array|Parenthesized)Expression)$/.test(
    root.type,
  );
  return check(isTight ? write(root) : `(${write(root)})`);
}
