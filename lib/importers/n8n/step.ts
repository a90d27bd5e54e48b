import { DEFAULT_PORT, ERROR_PORT, type ErrorPolicy } from '@/lib/graph/workflow';
import { asText, fieldOf, type JsonObject } from '@/lib/json';
import { type ForeignModel, wireForeignModel } from '../models';
import { type Translation, Untranslatable } from '../translation';
import type { Source, SourceNode } from './document';
import { allItems, pairedItem } from './earlier';
import type { Meanings } from './expression';
import { lackingIn, type Shape, sourceOf } from './shape';
import { after, branch, listOf, type Stream, type Streams } from './streams';
import { Values } from './values';

/** What all the steps of one import share. */
export interface Job {
  source: Source;
  made: Translation;
  streams: Streams;
  /** The sub-nodes that have become part of some node. */
  absorbed: Set<SourceNode>;
  /** Why a sub-node has not. */
  reasons: Map<SourceNode, string>;
  /** Our names for n8n's credentials. */
  credentials: Map<string, string>;
  /** Whether any expression or code in the file has this name in it. */
  mentions(name: string): boolean;
}

/** Gives a stream for each outlet. It throws `Untranslatable` before it adds the node. */
export type Translator = (step: Step) => (Stream | undefined)[];

export const errorModeOf = ({ onError, continueOnFail }: SourceNode) =>
  onError ?? (continueOnFail ? 'continueRegularOutput' : 'stopWorkflow');

/** One of n8n's nodes while it is translated. */
export class Step {
  readonly parameters: JsonObject;
  readonly version: number;
  readonly meanings: Meanings = {
    item: (name) => (name === undefined ? this.item : pairedItem(this.at, name)),
    all: (name) => allItems(this.job.streams, this.at, name),
    variable: (name) => {
      this.remark(
        `Add the variable N8N_${name}, which was ${name} in n8n. If it is a secret, use a credential instead.`,
      );
      return this.job.made.variable(`N8N_${name}`);
    },
  };
  readonly read = new Values(this.meanings);
  /** Where the run is when one of its nodes has failed. */
  readonly failures: Stream[] = [];
  /** These count only if the node is translated. */
  readonly remarks: string[] = [];
  readonly absorbed: SourceNode[] = [];

  constructor(
    readonly job: Job,
    readonly node: SourceNode,
    readonly id: string,
    /** Where the next node goes. */
    public at: Stream,
    /** The wires of each inlet, for a node that has several. */
    readonly inlets: Stream[][] = [],
  ) {
    this.parameters = node.parameters;
    this.version = node.typeVersion;
  }

  /** The current item. Where a node takes all, n8n's expressions read the first. */
  get item(): Shape {
    return 'one' in this.at.items ? this.at.items.one : `${this.at.items.list}[0]`;
  }

  get goesOn(): boolean {
    return errorModeOf(this.node) !== 'stopWorkflow';
  }

  /** For a node that runs once for each item. Call this or `all` before reading any expression. */
  each(): Shape {
    this.at = this.job.streams.each(this.at);
    return this.item;
  }

  /** For a node that takes all the items at once. Gives their list. */
  all(): string {
    if (this.at.isParted)
      throw new Untranslatable('It takes all items at once, and n8n runs it once for each branch that they came by.');
    this.at = this.job.streams.ifAny(this.job.streams.gather(this.at));
    return listOf(this.at);
  }

  /** "Execute Once". */
  keepFirst(): void {
    if ('one' in this.at.items && this.at.scope?.perRun !== false) return;
    const one = `${this.all()}[0]`;
    this.at = after(this.at, { items: { one } });
  }

  /** Adds the node, or with `part` one that helps it. Gives its id. */
  add(type: string, config: JsonObject, part?: string): string {
    const { node, job } = this;
    const id = part ? job.made.id(`${this.id.slice(0, 30)} ${part}`) : this.id;
    const { goesOn } = this;
    const onError: ErrorPolicy = {
      ...(node.retryOnFail && { retries: Math.min(3, Math.max(1, Math.round(node.maxTries ?? 3) - 1)) }),
      ...(goesOn && { then: 'route' }),
    };
    if (node.retryOnFail && (node.maxTries ?? 3) > 4) this.remark('It is tried four times at most.');
    if (node.retryOnFail && node.waitBetweenTries)
      this.remark('The pause between tries grows by itself, and is not the one that was set.');
    const place = { id, ...(!part && { label: node.name }), ...(Object.keys(onError).length > 0 && { onError }) };
    const written = Object.fromEntries(Object.entries(config).filter(([, value]) => value !== undefined));
    this.at = job.streams.follow([this.at], { ...place, type, config: written });
    if (goesOn) {
      const kept = errorModeOf(node) === 'continueErrorOutput' ? `...${sourceOf(this.item)}, ` : '';
      this.failures.push(
        after(branch(this.at, ERROR_PORT), { items: { one: `({ ${kept}error: ${id}.error.message })` } }),
      );
      this.at = branch(this.at, DEFAULT_PORT);
    }
    return id;
  }

  /** Adds the node with its model. */
  ask(type: string, config: JsonObject, model: ForeignModel): string {
    wireForeignModel(this.job.made, this.add(type, config), model);
    return this.id;
  }

  one = (one: Shape): Stream[] => [after(this.at, { items: { one } })];
  many = (list: string): Stream[] => [after(this.at, { items: { list } })];

  remark(text: string): void {
    this.remarks.push(text);
  }

  /** The node is translated, with these outlets. */
  commit(outlets: (Stream | undefined)[]): void {
    const { made, absorbed, mentions } = this.job;
    const lacking = outlets.flatMap((stream) => (stream && 'one' in stream.items ? lackingIn(stream.items.one) : []));
    for (const name of lacking.filter(mentions))
      this.remark(`It gives no "${name}" here, which the workflow may read.`);
    for (const text of this.remarks) made.remark(this.id, text);
    for (const node of this.absorbed) absorbed.add(node);
  }

  /** An export names its credentials and holds none. */
  credential(what: string, { credentials, kind }: SourceNode = this.node): string {
    const { job } = this;
    const [type = kind, given] = Object.entries(credentials ?? {})[0] ?? [];
    const title = asText(fieldOf(given, 'name') ?? type);
    const key = `${type} ${title}`;
    const name = job.credentials.get(key) ?? job.made.credential(title, 'n8n');
    job.credentials.set(key, name);
    this.remark(`Add ${what} as the credential ${name}, or choose another.`);
    return name;
  }

  /** The sub-nodes of one kind, such as `ai_tool`, that are switched on. */
  attached(kind: string, to: SourceNode = this.node): SourceNode[] {
    return to.incoming.filter((wire) => wire.kind === kind && !wire.from.disabled).map(({ from }) => from);
  }
}
