import type { Bindings, Evaluate } from '@/lib/expression';
import { asText, fieldOf } from '@/lib/json';
import { Effort } from './effort';
import type { GraphNode, Reading, Scope } from './graph';
import type { InputField } from './inputs';
import { mainValue } from './node';
import type { Finding } from './problems';
import { ancestorsOf } from './reach';
import type { Structure } from './structure';

type Read = Evaluate<Scope>;
type Path = readonly string[];
type Binding = ReturnType<Bindings<Scope>['path']>;

/** Where a reference is written. */
interface Site {
  field: string;
  complain(finding: Finding): void;
}

/** The first of these that has a value. */
function firstOf(reads: Read[]): Read {
  return (scope) => {
    for (const read of reads) {
      const value = read(scope);
      if (value !== undefined) return value;
    }
  };
}

function nearest(nodes: GraphNode[], name: string): Read {
  return (scope) => {
    for (const node of nodes) {
      const value = fieldOf(scope.outputOf(node), name);
      if (value !== undefined) return value;
    }
  };
}

function textOf(node: GraphNode, output: unknown): unknown {
  const own = fieldOf(output, 'text');
  return own !== undefined || output === undefined ? own : asText(mainValue(node.definition, output));
}

function loopAround({ parent }: GraphNode): GraphNode | undefined {
  return !parent || parent.children ? parent : loopAround(parent);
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

/** Workspace variables and credentials have a form of their own, which is easily written as a path. */
function workspaceHint(name: string, member: string | undefined): string | undefined {
  if (member === undefined) return undefined;
  if (/^\$?(variables?|vars|env)$/.test(name)) return `Write a workspace variable as \${variable.${member}}.`;
  if (/^\$?(credentials?|secrets?)$/.test(name))
    return `Write a credential as \${credential.${member}}, outside {{ }}.`;
}

/** Gives each name in one node's expressions its meaning, and notes on the node what it reads. */
export class Names {
  private known: GraphNode[] | undefined;
  /** What has been noted of many nodes at once, which a second reference need not note again. */
  private readonly noted = new Set<string>();

  constructor(
    private readonly node: GraphNode,
    private readonly structure: Structure,
    private readonly inputs: InputField[],
    private readonly effort = new Effort(),
  ) {}

  bind(path: readonly [string, ...string[]], complain: Site['complain'], field = ''): Binding {
    const site = { field, complain };
    const binding = this.builtIn(path, site) ?? this.declared(path, site);
    if (typeof binding !== 'string') return binding;
    site.complain({ code: 'UNKNOWN_REFERENCE', message: binding });
    return { read: () => undefined, length: 1 };
  }

  private get visible(): GraphNode[] {
    if (this.known) return this.known;
    this.known = visibleFrom(this.node, this.structure);
    this.effort.look(this.known.reduce((sum, { incoming }) => sum + 2 + incoming.length, 0));
    return this.known;
  }

  private note(source: GraphNode, member: string | undefined, { field }: Site): void {
    for (const read of member === 'text' ? ['text', source.definition.main] : [member]) {
      this.add({ source, member: read, field });
    }
  }

  private add(reading: Reading): void {
    this.effort.spend(1);
    this.node.readings.push(reading);
  }

  private isFirst(what: string, { field }: Site): boolean {
    const { size } = this.noted;
    return this.noted.add(`${field} ${what}`).size > size;
  }

  private noteAll(member: string | undefined, site: Site): void {
    if (this.isFirst(`state ${JSON.stringify(member)}`, site))
      for (const node of this.visible) this.note(node, member, site);
  }

  /** A loop's item is whatever the loop read to get its list. */
  private noteItem(loop: GraphNode | undefined, site: Site): void {
    if (this.isFirst('item', site))
      for (const reading of loop?.readings ?? []) this.add({ ...reading, field: site.field });
  }

  private fired(scope: Scope): GraphNode | undefined {
    const { triggers } = this.structure;
    return triggers.length === 1 ? triggers[0] : triggers.find((trigger) => scope.outputOf(trigger) !== undefined);
  }

  /** The run's input, with the trigger's defaults once it has run. */
  private readonly begin: Read = (scope) => {
    const trigger = this.fired(scope);
    return (trigger && scope.outputOf(trigger)) ?? scope.workflowInput;
  };

  private readonly beginText: Read = (scope) => {
    const trigger = this.fired(scope) ?? this.structure.triggers[0];
    return trigger && textOf(trigger, this.begin(scope));
  };

  private fromInput(name: string, site: Site): Read {
    for (const trigger of this.structure.triggers) this.note(trigger, name, site);
    return (scope) => fieldOf(this.begin(scope), name);
  }

  /** A binding, or why there is none, or undefined for a name that is not built in. */
  private builtIn([name, ...rest]: Path, site: Site): Binding | string | undefined {
    const { node, begin } = this;
    const [member] = rest;
    switch (name) {
      case '$json':
      case 'input':
        for (const { from } of node.incoming) this.add({ source: from, member, field: site.field });
        if (node.incoming.length === 0 && node.parent?.children) this.noteItem(node.parent, site);
        return { read: (scope) => scope.input, length: 1 };
      case 'begin':
        for (const trigger of this.structure.triggers) this.note(trigger, member, site);
        return member === 'text' ? { read: this.beginText, length: 2 } : { read: begin, length: 1 };
      case 'loop':
        if (!loopAround(node)) return '"loop" has a value only inside a For each.';
        if (member !== undefined && member !== 'item' && member !== 'index')
          return 'A loop has loop.item and loop.index.';
        if (member !== 'index') this.noteItem(loopAround(node), site);
        return { read: (scope) => scope.loop, length: 1 };
      case 'sys':
        if (member === 'runId') return { read: (scope) => scope.environment.runId, length: 2 };
        if (member === 'attachment') return { read: this.fromInput(member, site), length: 2 };
        return 'There are sys.runId and sys.attachment.';
      case 'state':
        return this.state(rest, site);
    }
  }

  private state([name, id, member]: Path, site: Site): Binding | string {
    if (name === undefined) return 'Name a part of the state, such as state.route.';
    if (name === 'user_context') return { read: this.fromInput(name, site), length: 2 };
    if (name === 'memory') {
      if (!this.node.carriers.memory) return 'state.memory has a value only in a node with a memory wired into it.';
      this.node.readsMemory = true;
      return { read: (scope) => scope.memory, length: 2 };
    }
    if (name !== 'node_outputs') {
      if (name !== 'route') this.noteAll(name, site);
      return { read: nearest(this.visible, name), length: 2 };
    }
    if (id === undefined) {
      this.noteAll(undefined, site);
      const outputs: Read = (scope) =>
        Object.fromEntries(
          this.visible.map((node) => [node.id, scope.outputOf(node)]).filter(([, value]) => value !== undefined),
        );
      return { read: outputs, length: 2 };
    }
    const output = this.output(id, member, site);
    return output ? { ...output, length: output.length + 2 } : this.explain(id, '');
  }

  private declared([name, member]: readonly [string, ...string[]], site: Site): Binding | string {
    const output = this.output(name, member, site);
    if (output) return output;
    this.effort.look(this.visible.length + this.inputs.length);
    const savers = this.visible.filter(({ source }) => source.saveAs === name);
    for (const node of savers) this.note(node, node.definition.main, site);
    const reads = savers.map(
      (node): Read =>
        (scope) =>
          mainValue(node.definition, scope.outputOf(node)),
    );
    if (this.inputs.some((input) => input.name === name)) reads.push(this.fromInput(name, site));
    if (reads.length > 0) return { read: firstOf(reads), length: 1 };
    return workspaceHint(name, member) ?? this.explain(name, `, a Start variable, or $json.${name}`);
  }

  private output(id: string, member: string | undefined, site: Site): Binding | undefined {
    const at = this.visible.findIndex((candidate) => candidate.id === id);
    this.effort.look(at < 0 ? this.visible.length : at / 4);
    const node = this.visible[at];
    if (!node) return undefined;
    this.note(node, member, site);
    if (member === 'text') return { read: (scope) => textOf(node, scope.outputOf(node)), length: 2 };
    const { output } = node.definition;
    const members = typeof output === 'object' && !node.source.onError?.then ? Object.keys(output.shape) : undefined;
    if (member !== undefined && members?.includes(member) === false) {
      site.complain({
        code: 'UNKNOWN_FIELD',
        message: `"${id}" gives ${members.join(', ')}, but no ${member}.`,
        blocking: false,
      });
    }
    return { read: (scope) => scope.outputOf(node), length: 1 };
  }

  private explain(name: string, otherwise: string): string {
    this.effort.look(this.structure.nodes.size);
    const exists = [...this.structure.nodes.values()].some(({ id, source }) => id === name || source.saveAs === name);
    const example = this.visible[0] ? ` (such as ${this.visible[0].id})` : '';
    return exists
      ? `"${name}" does not come before "${this.node.id}", so it has no value here.`
      : `Nothing is named "${name}". Use the id of an earlier node${example}${otherwise}.`;
  }
}
