import { MillraceError } from '@/lib/errors';
import { changedNodes, loopsAround } from '@/lib/graph/changed-nodes';
import type { Body, Graph, GraphNode } from '@/lib/graph/graph';
import { downstreamOf } from '@/lib/graph/reach';
import { isInside, keyOf, nodeIdOf, outerAddress, prefixOf, RUN } from './address';
import { type CalleeMark, calleeKey } from './call';
import type { History, StepRecord } from './history';

const STRETCH_STEPS = 1000;

/** What must run again although it has an outcome: a node wherever it ran, one step, or the failed passes of a loop. */
export type Again = { node?: string | undefined; from?: string | undefined; failedItemsOf?: string | undefined };

export interface Base {
  runId: string;
  history: History;
  graph: Graph;
  graphOf(versionId: string): Promise<Graph>;
}

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** Adds all that can come after a node, by retry edges too. */
function spoil(node: GraphNode, spoilt: Set<GraphNode>): void {
  for (const { to } of [...node.outgoing, ...node.cycles]) if (!spoilt.has(to)) spoil(to, spoilt.add(to));
}

/** Begins a journal with what an earlier run found out and still holds. The plan then runs only the rest. */
export class Reuse {
  /** The base's addresses by prefix, and its prefixes by the step that holds them, all in the order they began. */
  private readonly frames = new Map<string, string[]>();
  private readonly prefixes = new Map<string, string[]>();
  private readonly edited: Set<string>;
  /** Those, and the node that is to run again as it is. */
  private readonly changed: Set<string>;
  private readonly changedLoops: Set<string>;
  private readonly target: string | undefined;
  private handled = 0;

  constructor(
    private readonly base: Base,
    private readonly graph: Graph,
    private readonly again: Again,
    private readonly into: History,
    /** Lets other work have the thread. */
    private readonly breathe: () => Promise<unknown>,
  ) {
    this.target = again.from ?? again.failedItemsOf;
    if (this.target !== undefined && (this.target === RUN || !base.history.records.has(this.target)))
      throw new MillraceError('INVALID_REQUEST', `That run has no step "${this.target}".`);
    this.edited = changedNodes(base.graph.file, graph.file);
    this.changed = new Set(this.edited);
    if (again.node) this.changed.add(again.node);
    this.changedLoops = new Set([base.graph, graph].flatMap(({ file }) => [...loopsAround(file, this.changed)]));
  }

  async write(): Promise<void> {
    const { restores, records, legacies } = this.base.history;
    if (restores > 0) this.into.add('restored', RUN, undefined);
    for (const address of legacies?.keys() ?? []) if (!records.has(address)) await this.inherit(address);
    for (const address of records.keys()) {
      if (address === RUN) continue;
      const prefix = prefixOf(address);
      if (!this.frames.has(prefix)) append(this.prefixes, outerAddress(address), prefix);
      append(this.frames, prefix, address);
      await this.inherit(address);
    }
    await this.walk(this.graph.body, RUN, true);
  }

  /** A long journal is gone through, and stored, a stretch at a time, so that it holds up nobody. */
  private async pace(): Promise<void> {
    if (++this.handled % STRETCH_STEPS !== 0) return;
    this.into.segments.cut();
    await this.breathe();
  }

  /** `own` is false inside a sub-workflow or a tool, whose ids are not those of the changed file. */
  private async walk({ nodes }: Body, prefix: string, own: boolean): Promise<void> {
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const repeating = new Set(nodes.flatMap(({ cycles }) => cycles.flatMap((cycle) => [...cycle.nodes])));
    const edited = downstreamOf(nodes.filter(({ id }) => own && this.changed.has(id)));
    const spoilt = new Set<GraphNode>();
    for (const address of this.frames.get(prefix) ?? []) {
      await this.pace();
      const node = byId.get(nodeIdOf(address));
      if (!node || (address !== prefix + node.id && !repeating.has(node))) continue;
      const isStale = edited.has(node) || spoilt.has(node);
      const isEntered = this.leadsToTarget(address) || (own && this.changedLoops.has(node.id));
      if (isStale || isEntered) spoil(node, spoilt);
      if (isStale || address === this.again.from) continue;
      if (isEntered) await this.reopen(node, address, own);
      else await this.copy(address);
    }
  }

  private leadsToTarget(address: string): boolean {
    return this.target !== undefined && (this.target === address || isInside(this.target, address));
  }

  private async reopen(node: GraphNode, address: string, own: boolean): Promise<void> {
    const prefixes = this.prefixes.get(address) ?? [];
    const entered = prefixes.find((prefix) => this.target?.startsWith(prefix));
    const memories = [...(this.recordAt(address).memory ?? [])];
    const remember = (kept: typeof memories) => {
      for (const [key, value] of kept) this.into.remember(address, key, value);
    };
    this.into.add('began', address, undefined, this.recordAt(address).input);

    if (node.children) {
      // All that a loop remembers is which passes failed, and a pass that it forgets is tried again.
      const retriesAll = address === this.target || (own && this.changedLoops.has(node.id));
      if (!retriesAll) remember(memories.filter(([index]) => index !== (entered && keyOf(entered))));
      for (const prefix of prefixes) await this.walk(node.children, prefix, own);
      return;
    }
    if (entered === undefined) throw new MillraceError('INVALID_REQUEST', `Step "${address}" is not a For each.`);
    const mark = memories.findIndex(([key]) => key === calleeKey(keyOf(entered)));
    remember(memories.slice(0, mark + 1));
    for (const prefix of prefixes.slice(0, prefixes.indexOf(entered))) await this.copyFrame(prefix);
    const callee = memories[mark]?.[1] as CalleeMark;
    const body = 'node' in callee ? node.inner.get(callee.node) : (await this.base.graphOf(callee.versionId)).body;
    if (body) await this.walk(body, entered, false);
  }

  private async copy(address: string): Promise<void> {
    const { into } = this;
    const { status, input, output, port, error, messages, notes, memory, origin, doubts } = this.recordAt(address);
    // All that a write remembers is a person's leave to send it again, which was for that one time.
    if (doubts === 0) for (const [key, value] of memory ?? []) into.remember(address, key, value);
    const kept = { notes, origin: origin ?? ('reused' as const) };
    if (port !== undefined) into.add('finished', address, { ...kept, port, error, messages }, input, output);
    else if (status === 'failed' && error) into.add('failed', address, { ...kept, error }, input);
    else into.add('cancelled', address, undefined, input);
    for (const prefix of this.prefixes.get(address) ?? []) await this.copyFrame(prefix);
  }

  private async copyFrame(prefix: string): Promise<void> {
    for (const address of this.frames.get(prefix) ?? []) {
      await this.pace();
      await this.copy(address);
    }
  }

  /** A write with no known outcome may have arrived, whichever run tries it next, and by whatever way it gets there. */
  private inherit(address: string): Promise<void> {
    const { records, legacies } = this.base.history;
    const [record, earlier] = [records.get(address), legacies?.get(address)];
    if (record?.status !== 'succeeded') {
      const inDoubt = record?.doubts
        ? record.inDoubt || record.error?.code === 'OUTCOME_UNKNOWN'
        : earlier?.inDoubt === true;
      // Under its old key, an edited request would get the old one's answer.
      const firstRun = this.edited.has(nodeIdOf(address)) ? undefined : (earlier?.firstRun ?? this.base.runId);
      this.into.add('inherited', address, { firstRun, inDoubt });
    }
    return this.pace();
  }

  private recordAt(address: string): StepRecord {
    return this.base.history.records.get(address) as StepRecord;
  }
}
