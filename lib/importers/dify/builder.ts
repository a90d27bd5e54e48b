import { DEFAULT_PORT, ERROR_PORT, type WorkflowNode } from '@/lib/graph/workflow';
import { fieldOf } from '@/lib/json';
import { wireForeignModel } from '../models';
import { member, type Translation, Untranslatable } from '../translation';
import { selector } from './document';
import { errorPolicyOf } from './errors';
import { isTrigger, ON_FAILURE, ONWARD, type Vertex } from './graph';
import { translate } from './nodes';
import type { Scope } from './scope';
import { type Outcome, Step } from './step';
import { asData, braced, typed, type Value } from './values';

interface Exit {
  id: string;
  port: string;
}

/** An exit of a node that no edge leaves by. */
interface LooseEnd extends Exit {
  vertex: Vertex;
}

const handlesOf = ({ outgoing }: Vertex) => [...new Set(outgoing.map(({ handle }) => handle))];
const forks = (vertex: Vertex) => handlesOf(vertex).length < vertex.outgoing.length;

/** Adds Dify's nodes to the workflow, each after those that lead to it. */
export class Builder {
  private readonly made: Translation;
  private readonly exits = new Map<Vertex, Map<string, Exit[]>>();

  constructor(private readonly scope: Scope) {
    this.made = scope.made;
  }

  /** `opening` is the last of the nodes that stand for Start. */
  build(order: Vertex[], opening: string): void {
    const { made, scope } = this;
    const loose = this.body(order, { id: opening, port: DEFAULT_PORT });
    if (scope.isChat) {
      // The result of a run with no Message is its last node's output, which Dify would never show.
      const silent = loose.filter(({ vertex }) => !((vertex.surely | vertex.bit) & scope.answers));
      if (silent.length > 0) this.line([{ id: made.id('no_answer'), type: 'set', config: {} }], silent);
      return;
    }
    const ends = loose.filter(({ vertex }) => vertex.data.type === 'end');
    const isPlain = ends.length === loose.length && (ends.length === 1 || !order.some(forks));
    if (isPlain) {
      for (const node of made.nodes) {
        if (node.type === 'set' && ends.some(({ id }) => id === node.id))
          Object.assign(node, { type: 'output', config: { value: node.config.values } });
      }
    } else {
      // An Output ends the run at once, where Dify lets every branch finish and joins what its Ends give.
      const value = braced(`{ ${ends.map(({ id }) => `...${id}`).join(', ')} }`);
      this.line([{ id: made.id('result'), type: 'output', config: { value } }], loose);
    }
  }

  private body(order: Vertex[], opening: Exit | undefined, parent?: string, excuse?: string): LooseEnd[] {
    return order.flatMap((vertex) => {
      const entries = vertex.incoming.flatMap(({ from, handle }) => this.exits.get(from)?.get(handle) ?? []);
      const from = opening && vertex.incoming.length === 0 && (excuse || isTrigger(vertex)) ? [opening] : entries;
      const isMarker = /^(?:start|iteration-start|loop-start)$/.test(vertex.data.type);
      const exits = isMarker ? new Map([[ONWARD, from]]) : this.node(vertex, from, parent, excuse);
      this.exits.set(vertex, exits);
      const used = new Set(handlesOf(vertex));
      const unused = vertex.isReached ? [...exits].filter(([handle]) => !used.has(handle)) : [];
      return unused.flatMap(([, ports]) => ports.map((exit) => ({ ...exit, vertex })));
    });
  }

  private line(nodes: WorkflowNode[], entries: Exit[], parent?: string): void {
    let from = entries;
    for (const node of nodes) {
      this.made.add({ ...node, ...(parent && { parent }) });
      for (const { id, port } of from) this.made.link(id, node.id, port);
      from = [{ id: node.id, port: DEFAULT_PORT }];
    }
  }

  private node(vertex: Vertex, entries: Exit[], parent?: string, excuse?: string): Map<string, Exit[]> {
    const { made, scope } = this;
    const { type, title } = vertex.data;
    const id = made.id(title, /^[a-z][a-z-]{0,39}$/.test(type) ? type.replaceAll('-', '_') : 'step');
    const place = { id, ...(title && { label: title }), ...(parent && { parent }) };
    const step = new Step(id, vertex, scope);
    let outcome: Outcome;
    let onError: WorkflowNode['onError'];
    try {
      if (excuse) throw new Untranslatable(excuse);
      if (!vertex.isReached) throw new Untranslatable('Nothing leads to it, so it never ran in Dify.');
      outcome = translate(step);
      onError = errorPolicyOf(step, outcome);
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      return this.placeholder(vertex, place, entries, error.message);
    }
    const { config, model, inner, outputs = {}, ports = new Map([[ONWARD, [DEFAULT_PORT]]]) } = outcome;
    this.line(
      [...step.preludes, { ...place, type: outcome.type, config, ...(onError && { onError }) }],
      entries,
      parent,
    );
    for (const remark of step.remarks) made.remark(id, remark);
    if (model) wireForeignModel(made, id, model);
    if (inner) this.line([{ id: made.id(inner.type), ...inner }], [], id);
    const known = new Map(Object.entries(outputs));
    if (type === 'iteration') this.gather(vertex, id);
    if (onError?.then === 'route') {
      ports.set(ON_FAILURE, [ERROR_PORT]);
      known.set('error_message', { ...typed('string', `${id}.error.message`), mayLack: true });
      known.set('error_type', { ...typed('string', `${id}.error.code`), mayLack: true });
    }
    scope.declare(vertex, id, (name) => known.get(name));
    return new Map([...ports].map(([handle, names]) => [handle, names.map((port) => ({ id, port }))]));
  }

  /** The nodes of an iteration, then one that waits for all of them and gives the pass its result. */
  private gather(vertex: Vertex, parent: string): void {
    const loose = this.body(vertex.inside, undefined, parent);
    const before = vertex.inside.reduce((all, { bit, isReached }) => all | (isReached ? bit : 0n), vertex.before);
    const step = new Step(this.made.id(`${parent} result`), { ...vertex, parentId: vertex.id, before }, this.scope);
    try {
      const output = step.find(step.settings({ output_selector: selector }).output_selector);
      const config = { values: { output: output ? asData(output) : null } };
      this.line([...step.preludes, { id: step.id, type: 'set', config }], loose, parent);
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      this.placeholder({ ...vertex, inside: [] }, { id: step.id, parent }, loose, error.message);
    }
  }

  private placeholder(vertex: Vertex, place: Pick<WorkflowNode, 'id' | 'parent'>, entries: Exit[], reason: string) {
    const { made, scope } = this;
    const { id, parent } = place;
    const portOf = (handle: string) => (handle === ONWARD ? DEFAULT_PORT : handle.slice(0, 200));
    const handles = vertex.outgoing.length > 0 ? handlesOf(vertex) : [ONWARD];
    const { data: original, inside } = vertex;
    made.placeholder(place, { kind: `Dify ${original.type}`, reason, original, ports: handles.map(portOf) });
    for (const entry of entries) made.link(entry.id, id, entry.port);
    scope.declare(vertex, id, (name): Value => {
      const type = fieldOf(fieldOf(original.outputs, name), 'type');
      return { ...typed(typeof type === 'string' ? type : 'any', id + member(name)), mayLack: true };
    });
    const opening = { id, port: portOf(handles[0] ?? ONWARD) };
    this.body(inside, opening, parent, `It is inside "${id}", which is not translated.`);
    return new Map(handles.map((handle) => [handle, [{ id, port: portOf(handle) }]]));
  }
}
