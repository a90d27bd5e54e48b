import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { compileTemplate, type Place } from '@/lib/expression';
import type { WorkflowNode } from '@/lib/graph/workflow';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import type { ForeignModel } from '../models';
import { member, Untranslatable, verbatim } from '../translation';
import { REFERENCE, type Vertex } from './graph';
import { type Scope, SESSION } from './scope';
import { braced, constant, literal, textOf, typed, type Value, withoutFiles } from './values';

/** The node that stands for one of Dify's. */
export interface Outcome {
  type: string;
  config: JsonObject;
  model?: ForeignModel;
  /** By Dify's names. */
  outputs?: Record<string, Value>;
  /** The ports that each of Dify's handles stands for, unless there is just the usual one. */
  ports?: Map<string, string[]>;
  /** Its output, made of the default values that Dify gives when it fails. */
  standIn?(defaults: JsonObject): unknown;
  /** The one node of a For each that Dify does not draw. */
  inner?: Pick<WorkflowNode, 'type' | 'config'>;
}

export type Translator = (step: Step) => Outcome;

const read = () => null;
const ANY_NAME = { path: () => ({ read, length: 1 }), variable: () => read, credential: () => read };

/** Why Checks would refuse the template, if they would. */
export function faultIn(template: string, place?: Place): string | undefined {
  try {
    compileTemplate(template, ANY_NAME, place);
  } catch (error) {
    if (!(error instanceof MillraceError)) throw error;
    return error.message;
  }
}

/** One of Dify's nodes while it is translated. Nothing reaches the workflow until that has succeeded. */
export class Step {
  /** The nodes that run in a line before its own. */
  readonly preludes: WorkflowNode[] = [];
  readonly remarks: string[] = [];
  private readonly recalled = new Map<string, Value>();

  constructor(
    readonly id: string,
    readonly vertex: Vertex,
    readonly scope: Scope,
  ) {}

  settings<Shape extends z.ZodRawShape>(shape: Shape): z.output<z.ZodObject<Shape>> {
    const { data, error } = z.object(shape).safeParse(this.vertex.data);
    if (!error) return data;
    throw new Untranslatable(
      `Its setting ${z.core.toDotPath(error.issues[0]?.path ?? [])} is missing, or of an unknown form.`,
    );
  }

  /** What Checks would say of a node's own rules. */
  complaint(type: string, config: JsonObject): string | undefined {
    return this.scope.made.surroundings.catalogue.get(type)?.check?.(config)[0]?.message;
  }

  /** Gives the id of the new node. */
  first(name: string, type: string, config: JsonObject): string {
    const id = this.scope.made.id(name, 'value');
    this.preludes.push({ id, type, config });
    return id;
  }

  /** Where a conversation variable is kept, and what it begins as. */
  stored(name: string): { key: string; type: string; initial: unknown } {
    const variable = this.scope.conversation.get(name);
    if (!variable) throw new Untranslatable(`There is no conversation variable "${name}".`);
    return { ...variable, key: `${this.scope.keyPrefix}/${braced(SESSION)}/${verbatim(name)}` };
  }

  /** From here on, the conversation variable is this. */
  assigned(name: string, value: Value): void {
    this.recalled.set(name, value);
  }

  private recall(name: string): Value {
    const { key, type, initial } = this.stored(name);
    const get = () => this.first(`get ${name}`, 'key-value', { operation: 'get', key, fallback: constant(initial) });
    const value = this.recalled.get(name) ?? typed(type, `${get()}.value`);
    this.recalled.set(name, value);
    return value;
  }

  private lookUp([owner = '', name = '', ...path]: string[]): Value | undefined {
    // An aggregator's group has a typed output of its own.
    const isGroup = path.length === 1 && this.scope.gives(owner, `${name}.${path}`);
    if (isGroup) return this.scope.find(owner, `${name}.${path}`, this.vertex);
    const value = owner === 'conversation' ? this.recall(name) : this.scope.find(owner, name, this.vertex);
    if (!value || path.length === 0) return value;
    return { source: withoutFiles(value).source + path.map(member).join(''), type: 'any', mayLack: true };
  }

  /** Undefined for what never has a value here, such as the output of a node that was deleted. */
  find(selector: string[]): Value | undefined {
    const value = this.lookUp(selector);
    if (value?.type === 'secret')
      throw new Untranslatable(`It reads the secret ${selector[1]}. Here a secret can stand only in a request.`);
    return value;
  }

  read(selector: string[]): Value {
    const value = this.find(selector);
    if (value) return value;
    if (selector.length === 0) throw new Untranslatable('One of its variables is not chosen.');
    throw new Untranslatable(`It reads ${selector.join('.')}, which no node before it gives.`);
  }

  /** A text cut at its `{{#…#}}`: its own parts, and between them the selectors. */
  private pieces(text: string): (string | string[])[] {
    const pieces = text.split(REFERENCE);
    if (pieces.length > 2 * LIMITS.expressionsPerText)
      throw new Untranslatable('A text of it reads more variables than one may.');
    return pieces.map((piece, index) => (index % 2 ? piece.split('.') : piece));
  }

  template(text: string, write = textOf): string {
    return this.pieces(text)
      .map((piece) => (Array.isArray(piece) ? braced(write(this.read(piece))) : verbatim(piece)))
      .join('');
  }

  /** A template that may hold secrets. `write` hears all the text that stands before each value. */
  request(text: string, write: (value: Value, before: string) => string = textOf): string {
    let before = '';
    return this.pieces(text)
      .map((piece) => {
        if (!Array.isArray(piece)) {
          before += piece;
          return verbatim(piece);
        }
        const value = this.lookUp(piece) ?? this.read(piece);
        return value.type === 'secret' ? value.source : braced(write(value, before));
      })
      .join('');
  }

  /** The text as one expression. */
  expression(text: string): string {
    const [first, ...rest] = this.pieces(text).map((piece) =>
      Array.isArray(piece) ? textOf(this.read(piece)) : literal(piece),
    );
    return rest.length > 0 ? `(${[first, ...rest.filter((piece) => piece !== '""')].join(' + ')})` : String(first);
  }
}
