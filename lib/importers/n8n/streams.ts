import { portsOf } from '@/lib/graph/node';
import { DEFAULT_PORT, type WorkflowNode } from '@/lib/graph/workflow';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { type Translation, Untranslatable } from '../translation';
import { braced, type Shape, sourceOf } from './shape';

/** A For each. */
export interface Scope {
  loop: string;
  /** The node that begins each pass, and gives its item. */
  item: string;
  /** The list that it goes through. */
  opener: Stream;
  depth: number;
  /** Each pass is a run of its own in n8n, so a node that takes all items takes only those of the pass. */
  perRun: boolean;
  /** The lists that each pass hands out, with their names. */
  exports: Map<string, string>;
}

/** For each node that decides, the outlets of which one must have been taken. */
type Guards = ReadonlyMap<string, string[]>;

/** The items on one of n8n's wires. */
export interface Stream {
  from: string;
  /** Given if `from` may have run and left by another. */
  port?: string;
  scope?: Scope;
  /** Exactly one item in each pass of the scope, or else an expression that gives their list. */
  items: { one: Shape } | { list: string };
  guards: Guards;
  before: Stream[];
  /** The node of n8n's whose output this is. */
  name?: string;
  /** The items parted and met again, so n8n has them in several runs. */
  isParted?: boolean;
}

export const listOf = ({ items }: Stream) => ('one' in items ? `[${sourceOf(items.one)}]` : items.list);

export const after = (stream: Stream, changes: Partial<Stream>): Stream => ({
  ...stream,
  name: undefined,
  before: [stream],
  ...changes,
});

export const branch = (stream: Stream, port: string): Stream =>
  after(stream, { port, guards: new Map(stream.guards).set(stream.from, [port]) });

export const encloses = (outer: Scope | undefined, inner: Scope | undefined): boolean =>
  outer === inner || (inner !== undefined && encloses(outer, inner.opener.scope));

const excludes = ({ guards }: Stream, other: Stream) =>
  [...guards].some(([node, ports]) => other.guards.get(node)?.every((port) => !ports.includes(port)));

export const areExclusive = (streams: Stream[]) =>
  streams.every((stream, index) => streams.slice(index + 1).every((other) => excludes(stream, other)));

function commonGuards([first, ...rest]: Stream[]): Guards {
  const shared = [...(first?.guards ?? [])].filter(([node]) => rest.every(({ guards }) => guards.has(node)));
  return new Map(
    shared.map(([node, ports]) => [
      node,
      [...new Set([ports, ...rest.map(({ guards }) => guards.get(node) ?? [])].flat())],
    ]),
  );
}

export type Addition = Omit<WorkflowNode, 'parent'>;

/** Keeps n8n's meaning of items. It opens a For each where a node runs once for each, and closes it where one takes all. */
export class Streams {
  private readonly scopes: Scope[] = [];
  private readonly entered = new Map<Stream, Stream>();
  private readonly settled = new Map<Stream, Stream>();

  constructor(private readonly made: Translation) {
    for (const parameter of ['pass', 'row', 'at', 'field']) made.reserve(parameter);
  }

  /** Adds a node that waits for all of these, which are in one scope. */
  follow(streams: Stream[], node: Addition): Stream {
    const [first] = streams as [Stream];
    this.made.add({ ...node, ...(first.scope && { parent: first.scope.loop }) });
    return this.link(streams, node.id);
  }

  link(streams: Stream[], to: string): Stream {
    const [first] = streams as [Stream];
    for (const { from, port } of new Map(streams.map((one) => [`${one.from} ${one.port}`, one])).values())
      this.made.link(from, to, port);
    const isParted = streams.some((stream) => stream.isParted);
    const guards = streams.length > 1 ? commonGuards(streams) : first.guards;
    return after(first, { from: to, port: undefined, before: streams, guards, isParted });
  }

  private helper(streams: Stream[], title: string, type: string, config: JsonObject): Stream {
    return this.follow(streams, { id: this.made.id(title), type, config });
  }

  /** The same items, from a node that has a value only if they came. */
  settle(stream: Stream): Stream {
    if (stream.port === undefined) return stream;
    const settled = this.settled.get(stream) ?? this.helper([stream], `${stream.from} ${stream.port}`, 'set', {});
    this.settled.set(stream, settled);
    return settled;
  }

  /** Its list, which is empty if its branch was not taken. The stream must be settled. */
  listIfAny = (stream: Stream) => `(${stream.from} === undefined ? [] : ${listOf(stream)})`;

  open(opener: Stream, list: string, perRun: boolean, place: Pick<WorkflowNode, 'id' | 'label'>): Stream {
    const depth = (opener.scope?.depth ?? 0) + 1;
    if (depth > LIMITS.loopDepth) throw new Untranslatable(`It needs loops more than ${LIMITS.loopDepth} deep.`);
    this.follow([opener], { ...place, type: 'for-each', config: { items: braced(list) } });
    // `loop.item` is that of the innermost loop only, so the item gets a name.
    const from = this.made.id(`${place.id.replace(/^each_/, '')} item`);
    const scope = { loop: place.id, item: from, opener, depth, perRun, exports: new Map() };
    this.scopes.push(scope);
    this.made.add({ id: from, type: 'set', parent: place.id, config: { values: '{{ loop.item }}' } });
    return after(opener, { from, port: undefined, scope, items: { one: from } });
  }

  /** One item at a time. */
  each(stream: Stream): Stream {
    if ('one' in stream.items) return stream;
    const isDeep = (stream.scope?.depth ?? 0) >= LIMITS.loopDepth - 2;
    const opener = isDeep ? this.gather(stream) : stream;
    const entered = this.entered.get(stream) ?? {
      ...this.open(opener, listOf(opener), false, { id: this.made.id(`each ${stream.from}`) }),
      name: stream.name,
    };
    this.entered.set(stream, entered);
    return entered;
  }

  /** Its items of all passes, after the loop. */
  leave(stream: Stream): Stream {
    const { loop, opener, exports } = stream.scope as Scope;
    const settled = this.settle(stream);
    const list = this.listIfAny(settled);
    const name = exports.get(list) ?? `items${exports.size || ''}`;
    exports.set(list, name);
    const items = { list: `${loop}.items.flatMap(pass => pass.${name})` };
    return after(settled, { from: loop, scope: opener.scope, items, guards: opener.guards });
  }

  /** All the items of one of n8n's runs. */
  gather(stream: Stream): Stream {
    return stream.scope && !stream.scope.perRun ? this.gather(this.leave(stream)) : stream;
  }

  /** n8n runs no node without items. */
  ifAny(stream: Stream): Stream {
    if ('one' in stream.items) return stream;
    return branch(this.helper([stream], 'any items', 'condition', { when: `${listOf(stream)}.length > 0` }), 'true');
  }

  /** Brings them into the innermost scope that holds them all. */
  level(streams: Stream[]): Stream[] {
    let scope = streams[0]?.scope;
    while (scope && !streams.every((stream) => encloses(scope, stream.scope))) scope = scope.opener.scope;
    const lift = (stream: Stream): Stream => (stream.scope === scope ? stream : lift(this.leave(stream)));
    return streams.map(lift);
  }

  /** Whether levelling them would pool what n8n has in separate runs. */
  poolsRuns(streams: Stream[]): boolean {
    const runOf = (scope?: Scope): Scope | undefined => (scope && !scope.perRun ? runOf(scope.opener.scope) : scope);
    return new Set(streams.map(({ scope }) => runOf(scope))).size > 1;
  }

  /** Several wires into one inlet. n8n runs the node once for each that brings items. */
  join(wires: Stream[]): Stream {
    if (wires.length === 1) return wires[0] as Stream;
    const level = this.level(wires);
    const isParted = this.poolsRuns(wires);
    if (areExclusive(level)) {
      const joined = this.either(level);
      return { ...joined, isParted: isParted || joined.isParted || joined.scope?.perRun === false };
    }
    const runs = level.map((stream) => this.settle(this.gather(stream)));
    const areSingle = runs.every(({ items }) => 'one' in items);
    const lists = `[${runs.map(this.listIfAny).join(', ')}]`;
    const values = braced(areSingle ? `${lists}.flat()` : `${lists}.filter(row => row.length > 0)`);
    const all = this.helper(runs, 'arrivals', 'set', { values });
    const run = this.open(all, all.from, true, { id: this.made.id('each arrival') });
    return { ...run, ...(!areSingle && { items: { list: run.from } }), isParted: isParted || run.isParted };
  }

  /** Of branches in one scope, the one that was taken. */
  either(streams: Stream[]): Stream {
    const isOne = streams.every(({ items }) => 'one' in items);
    const carried = (stream: Stream) => (isOne && 'one' in stream.items ? sourceOf(stream.items.one) : listOf(stream));
    const settled = streams.map((stream, index) => (index > 0 ? this.settle(stream) : stream));
    const value = settled
      .slice(1)
      .reduce((rest, one) => `${one.from} !== undefined ? ${carried(one)} : ${rest}`, carried(streams[0] as Stream));
    const joined = this.helper(settled, 'either', 'set', { values: braced(value) });
    return { ...joined, items: isOne ? { one: joined.from } : { list: joined.from } };
  }

  /** Ends each loop that hands something out in one node, whose output is then the result of every pass. */
  close(): void {
    const { made } = this;
    const used = new Set(made.edges.map(({ from, port = DEFAULT_PORT }) => `${from} ${port}`));
    const ends = new Map<string | undefined, string>();
    const nodes = [...made.nodes];
    for (const { loop, exports } of this.scopes.filter(({ exports }) => exports.size > 0)) {
      const values = Object.fromEntries([...exports].map(([list, name]) => [name, braced(list.slice(1, -1))]));
      ends.set(loop, made.add({ id: made.id('collect'), type: 'set', parent: loop, config: { values } }).id);
    }
    for (const node of nodes) {
      const [end, definition] = [ends.get(node.parent), made.surroundings.catalogue.get(node.type)];
      if (!end || !definition) continue;
      for (const port of portsOf(definition, node)) if (!used.has(`${node.id} ${port}`)) made.link(node.id, end, port);
    }
  }
}
