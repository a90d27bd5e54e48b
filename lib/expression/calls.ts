import type { AnyNode, CallExpression } from 'acorn';
import type { Stepwise } from '../stepwise';
import type { Evaluate } from './bindings';
import { COST, spend } from './fuel';
import { FUNCTIONS } from './globals';
import { CALLBACK_METHODS, type Callback, type CallbackMethod } from './list-methods';
import { compileItems } from './literals';
import { callStepwise } from './long-lists';
import { callbackMethod, plainMethod, wrongReceiver } from './methods';
import { unwrap } from './parse';
import { globalName, staticKey } from './paths';
import { pausable } from './pauses';
import { type Cell, type Local, refuse, type Scope } from './scope';

interface CompiledCallback<C> {
  bind(context: C): Callback;
  /** A compiled workflow outlives its runs, and must not hold on to their data. */
  release(): void;
}

function declare<C>(pattern: AnyNode, local: Local, locals: Map<string, Local>, scope: Scope<C>): void {
  const inner = (node: AnyNode, key: string) => declare(node, { ...local, keys: [...local.keys, key] }, locals, scope);
  const unsupported = 'A parameter is a name, or { } or [ ] of names, with no default and no "...".';
  if (pattern.type === 'Identifier') {
    locals.set(pattern.name, local);
  } else if (pattern.type === 'ArrayPattern') {
    for (const [index, element] of pattern.elements.entries()) if (element) inner(element, String(index));
  } else if (pattern.type === 'ObjectPattern') {
    for (const property of pattern.properties) {
      const key = property.type === 'Property' ? staticKey(property.key, property.computed) : undefined;
      if (property.type !== 'Property' || key === undefined) throw refuse(scope, property, unsupported);
      inner(property.value, key);
    }
  } else {
    throw refuse(scope, pattern, unsupported);
  }
}

function compileCallback<C>(argument: AnyNode, scope: Scope<C>): CompiledCallback<C> {
  const node = unwrap(argument);
  const listed = FUNCTIONS.get(globalName(node, scope) ?? '');
  if (listed) {
    const callback: Callback = (...args) => {
      spend(COST.allocation);
      return listed(args);
    };
    return { bind: () => callback, release() {} };
  }
  if (node.type !== 'ArrowFunctionExpression' || node.async || node.body.type === 'BlockStatement') {
    throw refuse(scope, node, 'Expected a callback such as x => x.name. To give an object, write x => ({ … }).');
  }
  const cells: [Cell, Cell, Cell, Cell] = [{ value: 0 }, { value: 0 }, { value: 0 }, { value: 0 }];
  const locals = new Map(scope.locals);
  for (const [index, parameter] of node.params.entries()) {
    declare(parameter, { cell: cells[index] ?? { value: undefined }, keys: [] }, locals, scope);
  }
  const price = { units: 3 };
  const body = scope.compile(node.body, { ...scope, locals, price });
  const { units } = price;
  const [first, second, third, fourth] = cells;
  return {
    bind: (context) => (a, b, c, d) => {
      spend(units);
      first.value = a;
      second.value = b;
      third.value = c;
      fourth.value = d;
      return body(context);
    },
    release() {
      for (const cell of cells) cell.value = undefined;
    },
  };
}

function compileWithCallback<C>(
  name: string,
  method: CallbackMethod,
  receiver: Evaluate<C>,
  [argument, ...others]: [AnyNode, ...AnyNode[]],
  scope: Scope<C>,
): Evaluate<C> {
  const { bind, release } = compileCallback(argument, scope);
  const rest = compileItems(others, scope);
  scope.price.units += COST.allocation;
  function listIn(context: C): unknown[] | undefined {
    const list = receiver(context) ?? undefined;
    if (list === undefined || Array.isArray(list)) return list;
    throw wrongReceiver(name, list);
  }
  function* inSteps(list: unknown[] | undefined, callback: Callback, args: unknown[]): Stepwise<unknown> {
    return list && (yield* callStepwise(method, list, callback, args));
  }
  function begin(context: C): Stepwise<unknown> {
    const list = listIn(context);
    return inSteps(list, bind(context), list ? rest(context) : []);
  }
  // Inside a callback there is no pausing, since another run would overwrite its parameters.
  const isOutermost = scope.locals.size === 0;
  return (context) => {
    try {
      if (isOutermost) return pausable(() => begin(context));
      const list = listIn(context);
      return list && method(list, bind(context), rest(context));
    } finally {
      release();
    }
  };
}

function compileFunction<C>(name: string, node: CallExpression, scope: Scope<C>): Evaluate<C> {
  const listed = FUNCTIONS.get(name);
  if (!listed) throw refuse(scope, node, `${name}() is not one of the listed functions.`);
  const [, second] = node.arguments;
  const mapper = name === 'Array.from' ? second : undefined;
  const args = compileItems(mapper ? node.arguments.slice(0, 1) : node.arguments, scope);
  const call: Evaluate<C> = (context) => listed(args(context));
  return mapper ? compileWithCallback(name, CALLBACK_METHODS.map, call, [mapper], scope) : call;
}

export function compileCall<C>(node: CallExpression, scope: Scope<C>): Evaluate<C> {
  const callee = unwrap(node.callee);
  const name = callee.type === 'MemberExpression' ? staticKey(callee.property, callee.computed) : undefined;
  const plain = plainMethod(name ?? '');
  const withCallback = callbackMethod(name ?? '');
  const global = globalName(callee, scope);
  if (global !== undefined && !plain) return compileFunction(global, node, scope);
  if (callee.type !== 'MemberExpression' || name === undefined) {
    throw refuse(scope, node, 'Only the listed functions can be called, each by its name.');
  }
  const receiver = scope.compile(callee.object, scope);
  const [first, ...others] = node.arguments;
  if (withCallback && first) return compileWithCallback(name, withCallback, receiver, [first, ...others], scope);
  if (!plain) {
    const problem = withCallback ? 'needs a callback such as x => x.name' : 'is not one of the listed functions';
    throw refuse(scope, callee.property, `${name}() ${problem}.`);
  }
  const args = compileItems(node.arguments, scope);
  return (context) => {
    const value = receiver(context);
    return value === null || value === undefined ? undefined : plain(value, args(context));
  };
}
