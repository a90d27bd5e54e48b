import type { AnyNode, LogicalExpression } from 'acorn';
import { MillraceError } from '../errors';
import { LIMITS } from '../limits';
import type { Bindings, Evaluate } from './bindings';
import { compileCall } from './calls';
import { explain } from './errors';
import { refuel } from './fuel';
import { compileItems, compileObject, compileTemplateLiteral } from './literals';
import { BINARY, UNARY } from './operators';
import { type Parsed, parseBare, sourceOf, unwrap } from './parse';
import { compilePath } from './paths';
import { refuse, type Scope } from './scope';

const UNSUPPORTED: Partial<Record<AnyNode['type'], string>> = {
  ArrowFunctionExpression: 'An arrow can only be the callback of a list function such as map or filter.',
  AssignmentExpression: 'An expression cannot assign. To compare, write ==.',
  UpdateExpression: 'An expression cannot change a value.',
  NewExpression: 'Expressions have no "new": no Date, Set, Map or RegExp.',
  SequenceExpression: 'Expected one expression. To make a list, put the values in [ ].',
};

function compileLogical<C>(node: LogicalExpression, scope: Scope<C>): Evaluate<C> {
  const left = compile(node.left, scope);
  const right = compile(node.right, scope);
  if (node.operator === '&&') return (context) => left(context) && right(context);
  if (node.operator === '||') return (context) => left(context) || right(context);
  return (context) => left(context) ?? right(context);
}

function compile<C>(wrapped: AnyNode, outer: Scope<C>): Evaluate<C> {
  const node = unwrap(wrapped);
  const scope = { ...outer, depth: outer.depth + 1 };
  if (scope.depth > LIMITS.expressionDepth) {
    throw refuse(scope, node, `An expression may nest at most ${LIMITS.expressionDepth} levels deep.`);
  }
  scope.bindings.count?.();
  if (node.type !== 'Literal') scope.price.units++;
  switch (node.type) {
    case 'Literal': {
      if (node.regex) {
        throw refuse(scope, node, 'Expressions have no regular expressions. Use includes, split or replaceAll.');
      }
      if (node.bigint !== undefined) throw refuse(scope, node, 'Expressions have no BigInt. Leave out the n.');
      const { value } = node;
      return () => value;
    }
    case 'Identifier':
    case 'MemberExpression':
      return compilePath(node, scope);
    case 'CallExpression':
      return compileCall(node, scope);
    case 'TemplateLiteral':
      return compileTemplateLiteral(node, scope);
    case 'ObjectExpression':
      return compileObject(node, scope);
    case 'ArrayExpression': {
      const items = node.elements.filter((item) => item !== null);
      if (items.length < node.elements.length) throw refuse(scope, node, 'This list has a comma too many.');
      return compileItems(items, scope);
    }
    case 'LogicalExpression':
      return compileLogical(node, scope);
    case 'ConditionalExpression': {
      const test = compile(node.test, scope);
      const consequent = compile(node.consequent, scope);
      const alternate = compile(node.alternate, scope);
      return (context) => (test(context) ? consequent(context) : alternate(context));
    }
    case 'UnaryExpression': {
      const operate = UNARY[node.operator];
      if (!operate) throw refuse(scope, node, `Expressions have no ${node.operator} operator.`);
      const argument = compile(node.argument, scope);
      return (context) => operate(argument(context));
    }
    case 'BinaryExpression': {
      const operate = BINARY[node.operator];
      if (!operate) throw refuse(scope, node, `Expressions have no ${node.operator} operator.`);
      const left = compile(node.left, scope);
      const right = compile(node.right, scope);
      return (context) => operate(left(context), right(context));
    }
    default:
      throw refuse(scope, node, UNSUPPORTED[node.type] ?? 'This part of JavaScript is not allowed in an expression.');
  }
}

/** The result spends fuel and throws faults: whoever runs it refuels first, and explains what it throws. */
export function compileParsed<C>(parsed: Parsed, bindings: Bindings<C>): Evaluate<C> {
  return compile(parsed.root, { parsed, bindings, locals: new Map(), depth: 0, price: { units: 0 }, compile });
}

/** A bare expression, as in Condition's `when`; braces around the whole are accepted. It may give `undefined`. */
export function compileExpression<C>(source: string, bindings: Bindings<C>): Evaluate<C> {
  const evaluate = compileParsed(parseBare(source), bindings);
  return (context) => {
    refuel();
    try {
      return evaluate(context);
    } catch (error) {
      throw explain(error, source);
    }
  };
}

/** The source of the two sides, when a bare expression parses and its top level is `==` or `===`. */
export function splitEquality(source: string): { left: string; operator: string; right: string } | undefined {
  try {
    const parsed = parseBare(source);
    const node = unwrap(parsed.root);
    if (node.type !== 'BinaryExpression' || (node.operator !== '==' && node.operator !== '===')) return undefined;
    return { left: sourceOf(parsed, node.left), operator: node.operator, right: sourceOf(parsed, node.right) };
  } catch (error) {
    if (error instanceof MillraceError) return undefined;
    throw error;
  }
}
