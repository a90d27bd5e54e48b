import type { AnyNode, ObjectExpression, TemplateLiteral } from 'acorn';
import type { JsonObject } from '../json';
import type { Evaluate } from './bindings';
import { COST, spend } from './fuel';
import { sourceOf } from './parse';
import { compileReference, staticKey } from './paths';
import { refuse, type Scope } from './scope';
import { concatenate, itemsOf, keysOf, setField, toKey, toText } from './values';

/** The items of a list or the arguments of a call. */
export function compileItems<C>(nodes: AnyNode[], scope: Scope<C>): (context: C) => unknown[] {
  scope.price.units += COST.allocation + nodes.length * COST.item;
  const items = nodes.map((node) => scope.compile(node.type === 'SpreadElement' ? node.argument : node, scope));
  const spreads = nodes.map((node) => node.type === 'SpreadElement');
  if (!spreads.includes(true)) return (context) => items.map((item) => item(context));
  return (context) => {
    const list: unknown[] = [];
    items.forEach((item, index) => {
      if (spreads[index]) for (const value of itemsOf(item(context))) list.push(value);
      else list.push(item(context));
    });
    return list;
  };
}

export function compileObject<C>(node: ObjectExpression, scope: Scope<C>): Evaluate<C> {
  scope.price.units += COST.allocation * (1 + node.properties.length);
  const writers = node.properties.map((property): ((object: JsonObject, context: C) => void) => {
    if (property.type === 'SpreadElement') {
      const read = scope.compile(property.argument, scope);
      return (object, context) => {
        const source = (read(context) ?? {}) as JsonObject;
        for (const key of keysOf(source)) setField(object, key, source[key]);
      };
    }
    if (property.kind !== 'init' || property.method) throw refuse(scope, property, 'An object holds only data.');
    const name = staticKey(property.key, property.computed);
    if (name?.startsWith('${') && property.key.type === 'Identifier') {
      throw refuse(scope, property, 'To use a variable as a key, put it in [ ].');
    }
    const key = name === undefined ? scope.compile(property.key, scope) : () => name;
    const value = scope.compile(property.value, scope);
    if (name !== undefined) return (object, context) => setField(object, name, value(context));
    return (object, context) => {
      spend(COST.field);
      setField(object, toKey(key(context)), value(context));
    };
  });
  return (context) => {
    const object: JsonObject = {};
    for (const write of writers) write(object, context);
    return object;
  };
}

export function compileTemplateLiteral<C>(node: TemplateLiteral, scope: Scope<C>): Evaluate<C> {
  const [head = '', ...tails] = node.quasis.map((quasi) => quasi.value.cooked ?? '');
  const parts = node.expressions.map((expression, index) => ({
    read:
      compileReference(`\${${sourceOf(scope.parsed, expression)}}`, expression, scope) ??
      scope.compile(expression, scope),
    tail: tails[index] ?? '',
  }));
  return (context) => {
    let text = head;
    for (const { read, tail } of parts) text = concatenate(text, toText(read(context)) + tail);
    return text;
  };
}
