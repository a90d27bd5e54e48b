import { MillraceError } from '@/lib/errors';
import { type Bindings, compileExpression, compileTemplate } from '@/lib/expression';
import type { Compiled } from '@/lib/graph/compile';
import type { Field } from '@/lib/graph/fields';
import type { GraphNode, Scope } from '@/lib/graph/graph';
import { Names, visibleFrom } from '@/lib/graph/references';
import { isTakenName } from '@/lib/graph/structure';
import { IDENTIFIER } from '@/lib/graph/workflow';
import { isObject } from '@/lib/json';
import type { StepView } from '@/lib/services/runs/schema';
import { titleOf } from '../node-text';

export interface Reference {
  /** As it is written in an expression. */
  path: string;
  about: string;
}

export type Preview = { value: unknown } | { error: string };

interface Workspace {
  variables: ReadonlyMap<string, unknown>;
  credentials: string[];
}

const MOST_MEMBERS = 50;

export const memberPath = (path: string, key: string) =>
  IDENTIFIER.test(key) ? `${path}.${key}` : `${path}[${JSON.stringify(key)}]`;

/** What can be written in one node's expressions, and what it came to in the last run. */
export class Vocabulary {
  private readonly names: Names;
  private readonly visible: GraphNode[];
  private readonly scope: Scope;

  constructor(
    private readonly node: GraphNode,
    private readonly compiled: Compiled,
    private readonly steps: ReadonlyMap<string, StepView>,
    private readonly runId: string | undefined,
    readonly workspace: Workspace,
    /** Inside an agent's tool, `$json` is what the model gives: an object with these names. */
    private readonly args?: string[],
  ) {
    const { structure, entries } = compiled;
    const inputs = entries.flatMap((entry) => entry.inputs);
    this.names = new Names(node, structure, inputs);
    this.visible = visibleFrom(node, structure);
    const outputOf = ({ id }: GraphNode) => (steps.get(id)?.port ? steps.get(id)?.output : undefined);
    const firstOfPass = node.parent?.children?.roots.map(({ id }) => steps.get(id)).find(Boolean);
    const before = node.incoming.map(({ from }) => outputOf(from)).find((value) => value !== undefined);
    const input = node.incoming.length > 0 ? before : (firstOfPass ?? steps.get(node.id))?.input;
    this.scope = {
      input: args ? undefined : input,
      workflowInput: structure.triggers.map(({ id }) => steps.get(id)).find(Boolean)?.input,
      loop: firstOfPass && { item: firstOfPass.input, index: 0 },
      outputOf,
      environment: {
        runId: runId ?? '',
        variable: (name) => workspace.variables.get(name),
        credential: () => 'SECRET',
      },
    };
  }

  withArguments(args: string[]): Vocabulary {
    return new Vocabulary(this.node, this.compiled, this.steps, this.runId, this.workspace, args);
  }

  /** The names that begin a path, nearest first. */
  get roots(): Reference[] {
    const { node, visible, compiled } = this;
    const variables = compiled.inputs.filter(({ name }) => IDENTIFIER.test(name) && !isTakenName(name));
    const all = [
      { path: '$json', about: this.args ? "The model's arguments" : 'What comes in' },
      ...(node.parent ? ['loop.item', 'loop.index'] : []).map((path) => ({ path, about: 'This pass of the loop' })),
      ...variables.map(({ name, description }) => ({ path: name, about: description ?? 'Start variable' })),
      ...visible.flatMap(({ id, source }) => [
        { path: id, about: titleOf(source) },
        ...(source.saveAs ? [{ path: source.saveAs, about: `Saved by ${id}` }] : []),
      ]),
      { path: 'begin', about: "The run's input" },
      { path: 'sys.runId', about: "The run's id" },
      { path: 'sys.attachment', about: 'The attached file' },
      ...this.stateRoots,
      ...[...this.workspace.variables.keys()].map((name) => ({ path: `\${variable.${name}}`, about: 'Variable' })),
    ];
    return [...new Map(all.map((reference) => [reference.path, reference])).values()];
  }

  /** The parts of the state, where there is a route to read or to choose. */
  private get stateRoots(): Reference[] {
    const isRouter = this.node.source.type === 'router';
    const hasRoute = this.visible.some(({ id }) => this.membersOf(id).includes('route'));
    return [
      hasRoute && { path: 'state.route', about: 'The nearest route' },
      isRouter && { path: 'state.user_context', about: 'Who is asking' },
      isRouter && !!this.node.carriers.memory && { path: 'state.memory', about: 'The conversation' },
    ].filter((reference) => reference !== false);
  }

  /** The fields of a path: those it had in the last run, and those that its node is known to give. */
  membersOf(path: string): string[] {
    if (this.args && path === '$json') return this.args;
    const value = this.valueAt(path);
    const source = path === '$json' ? this.node.incoming[0]?.from : this.visible.find(({ id }) => id === path);
    const output = source?.definition.output;
    const isInput = path === 'begin' || source?.definition.role === 'trigger';
    const keys = [
      ...(typeof output === 'object' ? Object.keys(output.shape) : []),
      ...(isInput ? this.compiled.inputs.map(({ name }) => name) : []),
      ...(isObject(value) ? Object.keys(value) : []),
      // Every node has its main value as text.
      ...(path !== '$json' && (source || isInput) ? ['text'] : []),
    ];
    return [...new Set(keys)].slice(0, MOST_MEMBERS);
  }

  valueAt(path: string): unknown {
    const preview = this.attempt((bindings) => compileExpression(path, bindings));
    return preview && 'value' in preview ? preview.value : undefined;
  }

  /** Undefined if the text is not valid, which is for the checks to say, or if no run has given it values. */
  preview(text: string, { editor, rewrite }: Pick<Field, 'editor' | 'rewrite'>): Preview | undefined {
    const hasValues = !this.args && (this.steps.has(this.node.id) || this.scope.input !== undefined);
    const preview = this.attempt((bindings) =>
      editor === 'expression' ? compileExpression(rewrite?.(text) ?? text, bindings) : compileTemplate(text, bindings),
    );
    return hasValues ? preview : undefined;
  }

  private attempt(compile: (bindings: Bindings<Scope>) => (scope: Scope) => unknown): Preview | undefined {
    const { environment } = this.scope;
    let isKnown = true;
    try {
      const read = compile({
        path: (path) =>
          this.names.bind(path, ({ blocking }) => {
            isKnown &&= blocking === false;
          }),
        variable: (name) => () => environment.variable(name),
        credential: (name) => () => environment.credential(name),
      });
      return isKnown ? { value: read(this.scope) } : undefined;
    } catch (error) {
      if (!(error instanceof MillraceError)) throw error;
      return error.code === 'INVALID_EXPRESSION' ? undefined : { error: error.message };
    }
  }
}

/** A value as one short line. */
export function glimpse(value: unknown, most = 80): string {
  const text = typeof value === 'string' && value !== '' ? value : (JSON.stringify(value) ?? 'undefined');
  return text.length > most ? `${text.slice(0, most)}…` : text;
}
