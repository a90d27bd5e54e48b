import type { AnyNode, Identifier, MemberExpression } from 'acorn';
import { type Evaluate, RESOURCE_REFERENCE } from './bindings';
import { COST } from './fuel';
import { CONSTANTS, FUNCTIONS, isGlobal } from './globals';
import { unwrap } from './parse';
import { refuse, type Scope } from './scope';
import { member, toKey } from './values';

const REFERENCE = new RegExp(`^${RESOURCE_REFERENCE}$`);

/** The name of a member or a property, when it is known at compile time. */
export function staticKey(key: AnyNode, computed: boolean): string | undefined {
  if (key.type === 'Identifier' && !computed) return key.name;
  const literal = key.type === 'Literal' ? key.value : undefined;
  return typeof literal === 'string' || typeof literal === 'number' ? String(literal) : undefined;
}

function splitPath(node: AnyNode): { root: AnyNode; keys: string[] } {
  const keys: string[] = [];
  let root = unwrap(node);
  while (root.type === 'MemberExpression') {
    const key = staticKey(root.property, root.computed);
    if (key === undefined) break;
    keys.push(key);
    root = unwrap(root.object);
  }
  return { root, keys: keys.reverse() };
}

/** The dotted name, such as `Math.max`, of a path that starts at a global function or namespace. */
export function globalName<C>(node: AnyNode, scope: Scope<C>): string | undefined {
  const { root, keys } = splitPath(node);
  if (root.type !== 'Identifier' || !isGlobal(root.name) || scope.locals.has(root.name)) return undefined;
  if (CONSTANTS.has(root.name)) return undefined;
  if (root.name === 'Date') throw refuse(scope, node, 'Expressions have no Date: they give the same value every time.');
  return [root.name, ...keys].join('.');
}

/** Reads `${variable.NAME}`. Gives nothing when `source` is not a reference. */
export function compileReference<C>(source: string, node: AnyNode, scope: Scope<C>): Evaluate<C> | undefined {
  const [, kind, name] = REFERENCE.exec(source) ?? [];
  if (name === undefined) return undefined;
  if (kind === 'variable') return scope.bindings.variable(name);
  // A secret that was cut or re-encoded could no longer be recognised and kept out of a run's record.
  throw refuse(scope, node, 'A credential cannot be used inside an expression. Write it outside the {{ }}.');
}

function walk<C>(read: Evaluate<C>, keys: string[]): Evaluate<C> {
  const [first] = keys;
  if (first === undefined) return read;
  if (keys.length === 1) return (context) => member(read(context), first);
  return (context) => {
    let value = read(context);
    for (const key of keys) value = member(value, key);
    return value;
  };
}

function compileName<C>(root: Identifier, keys: string[], scope: Scope<C>): Evaluate<C> {
  const variable = compileReference(root.name, root, scope);
  if (variable) return walk(variable, keys);
  const local = scope.locals.get(root.name);
  if (local) {
    const { cell } = local;
    scope.price.units += local.keys.length * COST.step;
    return walk(() => cell.value, [...local.keys, ...keys]);
  }
  if (CONSTANTS.has(root.name)) {
    const value = CONSTANTS.get(root.name);
    return walk(() => value, keys);
  }
  const { read, length } = scope.bindings.path([root.name, ...keys]);
  return walk(read, keys.slice(length - 1));
}

export function compilePath<C>(node: Identifier | MemberExpression, scope: Scope<C>): Evaluate<C> {
  const name = globalName(node, scope);
  if (name !== undefined) {
    const value = CONSTANTS.get(name);
    if (CONSTANTS.has(name)) return () => value;
    throw refuse(scope, node, FUNCTIONS.has(name) ? `${name} is a function. Call it.` : `${name} is not a value.`);
  }
  const { root, keys } = splitPath(node);
  scope.price.units += keys.length * COST.step;
  if (root.type === 'Identifier') return compileName(root, keys, scope);
  if (root.type !== 'MemberExpression') return walk(scope.compile(root, scope), keys);
  const object = scope.compile(root.object, scope);
  const property = scope.compile(root.property, scope);
  return walk((context) => {
    const value = object(context);
    if (value === null || value === undefined) return undefined;
    const key = property(context);
    return member(value, Number.isInteger(key) && Array.isArray(value) ? (key as number) : toKey(key));
  }, keys);
}
