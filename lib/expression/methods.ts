import { Fault, kindOf } from './errors';
import { COST, spend, spendOnText } from './fuel';
import { CALLBACK_METHODS, type CallbackMethod, LIST_METHODS } from './list-methods';
import { type Method, TEXT_METHODS } from './text-methods';
import { toNumber, toText } from './values';

function listed<T>(table: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

function formatting(name: 'toFixed' | 'toPrecision' | 'toString', least: number, most: number): Method<number> {
  return (number, [value]) => {
    const argument = value === undefined ? undefined : Math.trunc(toNumber(value)) || 0;
    if (argument !== undefined && (argument < least || argument > most)) {
      throw new Fault(`${name} needs a number from ${least} to ${most}.`);
    }
    const text = number[name](argument);
    spend(COST.numberAsText + text.length * 8);
    return text;
  };
}

const NUMBER_METHODS: Record<string, Method<number>> = {
  toFixed: formatting('toFixed', 0, 100),
  toPrecision: formatting('toPrecision', 1, 100),
  toString: formatting('toString', 2, 36),
};

export function wrongReceiver(name: string, receiver: unknown): Fault {
  return new Fault(`${name}() cannot be called on ${kindOf(receiver)}.`);
}

export function callbackMethod(name: string): CallbackMethod | undefined {
  return listed<CallbackMethod>(CALLBACK_METHODS, name);
}

/** The method of that name for whichever type the receiver turns out to have. */
export function plainMethod(name: string): Method<unknown> | undefined {
  const ofText = listed(TEXT_METHODS, name);
  const ofList = listed(LIST_METHODS, name);
  const ofNumber = listed(NUMBER_METHODS, name);
  if (!ofText && !ofList && !ofNumber) return undefined;
  return (receiver, args) => {
    if (ofText && typeof receiver === 'string') {
      spendOnText(receiver.length);
      return ofText(receiver, args);
    }
    if (ofList && Array.isArray(receiver)) return ofList(receiver, args);
    if (ofNumber && typeof receiver === 'number') return ofNumber(receiver, args);
    if (name === 'toString') return toText(receiver);
    throw wrongReceiver(name, receiver);
  };
}
