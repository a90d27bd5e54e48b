import type { Bindings, Evaluate } from '@/lib/expression';
import { asText, fieldOf } from '@/lib/json';
import type { GraphNode, Scope } from './graph';
import type { InputField } from './inputs';
import { mainValue } from './node';
import type { Finding } from './problems';
import { ancestorsOf } from './reach';
import type { Structure } from './structure';

type Read = Evaluate<Scope>;
type Binding = ReturnType<Bindings<Scope>['path']>;

/** The first of these that has a value. */
function firstOf(reads: Read[]): Read {
  return (scope) => {
    for (const read of reads) {
      const value = read(scope);
      if (value !== undefined) return value;
    }
  };
}

function textOf(node: GraphNode, output: unknown): unknown {
  const own = fieldOf(output, 'text');
  return own !== undefined || output === undefined ? own : asText(mainValue(node.definition, output));
}

/** The nodes whose outputs a node may read: its ancestors, then the previous pass of each retry cycle around it. */
export function visibleFrom(node: GraphNode, structure: Structure): GraphNode[] {
  const retriers = (inner: GraphNode | undefined): GraphNode[] => {
    if (!inner) return [];
    const siblings = (inner.parent?.children ?? structure.body).nodes;
    return [
      ...siblings.filter(({ cycles }) => cycles.some(({ nodes }) => nodes.has(inner))),
      ...retriers(inner.parent),
    ];
  };
  return [...new Set([...ancestorsOf(node), ...retriers(node)])];
}

/** Gives each name in one node's expressions its meaning. */
export class Names {
  private known: GraphNode[] | undefined;

  constructor(
    private readonly node: GraphNode,
    private readonly structure: Structure,
    private readonly inputs: InputField[],
  ) {}

  bind(path: readonly [string, ...string[]], complain: (finding: Finding) => void): Binding {
    const binding = this.builtIn(path, complain) ?? this.declared(path, complain);
    if (typeof binding !== 'string') return binding;
    complain({ code: 'UNKNOWN_REFERENCE', message: binding });
    return { read: () => undefined, length: 1 };
  }

  private get visible(): GraphNode[] {
    this.known ??= visibleFrom(this.node, this.structure);
    return this.known;
  }

  /** The run's input, with the trigger's defaults once it has run. */
  private readonly begin: Read = (scope) =>
    (this.structure.trigger && scope.outputOf(this.structure.trigger)) ?? scope.workflowInput;

  /** A binding, or why there is none, or undefined for a name that is not built in. */
  private builtIn(
    [name, ...rest]: readonly string[],
    complain: (finding: Finding) => void,
  ): Binding | string | undefined {
    const { begin } = this;
    switch (name) {
      case '$json':
      case 'input':
        return { read: (scope) => scope.input, length: 1 };
      case 'begin': {
        const { trigger } = this.structure;
        if (rest[0] === 'text' && trigger) return { read: (scope) => textOf(trigger, begin(scope)), length: 2 };
        return { read: begin, length: 1 };
      }
      case 'loop':
        if (!this.node.parent) return '"loop" has a value only inside a For each.';
        if (rest[0] !== undefined && rest[0] !== 'item' && rest[0] !== 'index')
          return 'A loop has loop.item and loop.index.';
        return { read: (scope) => scope.loop, length: 1 };
      case 'sys':
        if (rest[0] === 'runId') return { read: (scope) => scope.environment.runId, length: 2 };
        if (rest[0] === 'attachment') return { read: (scope) => fieldOf(begin(scope), 'attachment'), length: 2 };
        return 'There are sys.runId and sys.attachment.';
      case 'state':
        return this.state(rest, complain);
    }
  }

  private state([name, id, ...rest]: string[], complain: (finding: Finding) => void): Binding | string {
    if (name === undefined) return 'Name a part of the state, such as state.route.';
    if (name === 'user_context') return { read: (scope) => fieldOf(this.begin(scope), name), length: 2 };
    if (name !== 'node_outputs') {
      return { read: firstOf(this.visible.map((node) => (scope) => fieldOf(scope.outputOf(node), name))), length: 2 };
    }
    if (id === undefined) {
      const outputs: Read = (scope) =>
        Object.fromEntries(
          this.visible.map((node) => [node.id, scope.outputOf(node)]).filter(([, value]) => value !== undefined),
        );
      return { read: outputs, length: 2 };
    }
    const output = this.output(id, rest[0], complain);
    return output ? { ...output, length: output.length + 2 } : this.explain(id);
  }

  private declared(
    [name, member]: readonly [string, ...string[]],
    complain: (finding: Finding) => void,
  ): Binding | string {
    const output = this.output(name, member, complain);
    if (output) return output;
    const reads = this.visible
      .filter(({ source }) => source.saveAs === name)
      .map(
        (node): Read =>
          (scope) =>
            mainValue(node.definition, scope.outputOf(node)),
      );
    if (this.inputs.some((input) => input.name === name)) reads.push((scope) => fieldOf(this.begin(scope), name));
    return reads.length > 0 ? { read: firstOf(reads), length: 1 } : this.explain(name);
  }

  private output(id: string, member: string | undefined, complain: (finding: Finding) => void): Binding | undefined {
    const node = this.visible.find((candidate) => candidate.id === id);
    if (!node) return undefined;
    if (member === 'text') return { read: (scope) => textOf(node, scope.outputOf(node)), length: 2 };
    const { output } = node.definition;
    const members = typeof output === 'object' && !node.source.onError?.then ? Object.keys(output.shape) : undefined;
    if (member !== undefined && members?.includes(member) === false) {
      complain({
        code: 'UNKNOWN_FIELD',
        message: `"${id}" gives ${members.join(', ')}, but no ${member}.`,
        blocking: false,
      });
    }
    return { read: (scope) => scope.outputOf(node), length: 1 };
  }

  private explain(name: string): string {
    const exists = [...this.structure.nodes.values()].some(({ id, source }) => id === name || source.saveAs === name);
    return exists
      ? `"${name}" does not come before "${this.node.id}", so it has no value here.`
      : `Nothing is named "${name}". Use the id of an earlier node, a Start variable, or $json.${name}.`;
  }
}
