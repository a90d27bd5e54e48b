import { DEFAULT_PORT } from '@/lib/graph/workflow';
import { Untranslatable } from '../translation';
import { inOrder, isMain, type SourceNode, type Wire } from './document';
import { LoopStillOpen } from './earlier';
import { errorModeOf, type Job, Step } from './step';
import { after, branch, listOf, type Stream } from './streams';
import { isTrigger, translatorOf } from './translators';
import { TRIGGERS } from './translators/triggers';

/** Names the decision of which trigger fired, among a stream's guards. */
export const FIRED = '';

type Outlets = (Stream | undefined)[];

/** Its credentials are only the names of n8n's, which would be taken for secrets. */
export const placeholderOf = ({ kind, incoming, outgoing, credentials, ...original }: SourceNode, reason: string) => ({
  kind: `n8n ${kind}`,
  reason,
  original,
});

/** Translates the nodes that items pass through, each after those that feed it. */
export class Conversion {
  readonly outlets = new Map<SourceNode, Outlets>();
  readonly ids = new Map<SourceNode, string>();
  /** Where each node was put, for the placeholders of its sub-nodes. */
  readonly places = new Map<SourceNode, Stream>();
  /** The wires into each Loop Over Items from its own body. */
  private readonly returns = new Map<SourceNode, Wire[]>();
  private start: Stream | undefined;
  private never: Stream | undefined;

  constructor(private readonly job: Job) {}

  run(nodes: SourceNode[]): void {
    const fires = (node: SourceNode) => isTrigger(node) && !node.disabled && !node.incoming.some(isMain);
    const triggers = nodes.filter(fires);
    for (const node of nodes) this.ids.set(node, this.job.made.id(node.name));
    // A placeholder may need a Start, so the triggers that can be one go first.
    const isKnown = ({ kind }: SourceNode) => Number(Object.hasOwn(TRIGGERS, kind));
    for (const node of triggers.sort((a, b) => isKnown(b) - isKnown(a))) this.trigger(node);
    const rest = inOrder(nodes).filter((node) => !fires(node) && this.ids.has(node));
    for (const node of rest) this.step(node, triggers.length > 0);
    for (const loop of this.returns.keys()) this.outlet(loop, 0);
  }

  private origin(from: string): Stream {
    return { from, items: { one: {} }, guards: new Map([[FIRED, [from]]]), before: [] };
  }

  /** A trigger for nodes that have none of their own. */
  entry(): Stream {
    const { made } = this.job;
    if (!this.start) {
      const type = made.nodes.some((node) => node.type === 'start') ? 'inject' : 'start';
      this.start = this.origin(made.add({ id: made.id('start'), type, config: {} }).id);
    }
    return this.start;
  }

  /** Every node has to be connected, so those that n8n never runs hang on a branch that is never taken. */
  unreached(): Stream {
    const { made, streams } = this.job;
    const [first] = this.places.values();
    this.never ??= {
      ...streams.follow([first ?? this.entry()], {
        id: made.id('never'),
        type: 'condition',
        config: { when: 'false' },
      }),
      port: 'true',
      guards: new Map([[FIRED, []]]),
    };
    return this.never;
  }

  private trigger(node: SourceNode): void {
    const origin = this.origin(this.ids.get(node) as string);
    this.translate(node, origin, [], () => ({ ...this.entry(), guards: origin.guards }));
  }

  private outlet(node: SourceNode, output: number): Stream | undefined {
    const outlets = this.outlets.get(node) ?? [];
    const returned =
      output === 0 &&
      !outlets[0] &&
      this.returns.get(node)?.flatMap((wire) => this.outlet(wire.from, wire.output) ?? []);
    if (returned && returned.length > 0) {
      const { streams } = this.job;
      const inside = (stream: Stream): Stream =>
        stream.scope && stream.scope !== outlets[1]?.scope ? inside(streams.leave(stream)) : stream;
      const pass = streams.join(returned.map(inside));
      outlets[0] = { ...streams.leave(inside(pass)), name: undefined, isParted: false };
    }
    return outlets[output];
  }

  private step(node: SourceNode, hasTriggers: boolean): void {
    const { made, streams } = this.job;
    const wires = node.incoming.filter((wire) => isMain(wire) && this.ids.has(wire.from));
    const back = wires.filter(({ from }) => !this.outlets.has(from));
    const inlets: Stream[][] = [];
    for (const { from, output, input } of wires) {
      const stream = this.outlet(from, output);
      if (stream) inlets[input] = [...(inlets[input] ?? []), stream];
    }
    if (node.disabled) made.remark(undefined, `"${node.name}" was switched off, and is left out.`);
    if (node.disabled && inlets.length === 0) {
      this.outlets.set(node, []);
      return;
    }
    const all = inlets.flat();
    if (all.length === 0) {
      all.push(hasTriggers ? this.unreached() : this.entry());
      if (hasTriggers) made.remark(this.ids.get(node), 'Nothing leads to it, so it never runs, as in n8n.');
    }
    const fallback = () => streams.level(all);
    try {
      if (back.length > 0 && (node.kind !== 'splitInBatches' || node.disabled))
        throw new Untranslatable(
          `A wire leads back to it from "${back[0]?.from.name}". Draw that as a retry edge or a For each.`,
        );
      if (node.kind === 'splitInBatches' && !node.disabled && !leadsBack(node, back))
        throw new Untranslatable('Its loop outlet does not lead back to it in the usual way.');
      if (node.disabled) this.outlets.set(node, [streams.join(inlets[0] ?? all)]);
      else if (node.kind === 'merge') this.translate(node, all[0] as Stream, inlets.filter(Boolean), fallback);
      else {
        const input = streams.join(all);
        if (this.translate(node, input, [], () => streams.each(input)) && back.length > 0) this.returns.set(node, back);
      }
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      this.keep(node, error.message, fallback());
    }
  }

  /** False if it became a placeholder. */
  private translate(node: SourceNode, input: Stream, inlets: Stream[][], fallback: () => Stream | Stream[]): boolean {
    const { job } = this;
    const step = new Step(job, node, this.ids.get(node) as string, input, inlets);
    try {
      const translator = translatorOf(node, input.from === step.id);
      if (node.executeOnce && node.kind !== 'merge') step.keepFirst();
      const outlets = withSettings(step, translator(step));
      this.outlets.set(
        node,
        outlets.map((stream) => stream && { ...stream, before: [stream], name: node.name }),
      );
      this.places.set(node, step.at);
      step.commit(outlets);
      return true;
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      if (error instanceof LoopStillOpen && input.scope?.perRun === false && !input.isParted)
        return this.translate(node, job.streams.gather(input), inlets, fallback);
      this.keep(node, error.message, [fallback()].flat());
      return false;
    }
  }

  private keep(node: SourceNode, reason: string, inputs: Stream[]): void {
    const { made, streams } = this.job;
    const id = this.ids.get(node) as string;
    const count = node.outgoing.reduce((most, wire) => (isMain(wire) ? Math.max(most, wire.output + 1) : most), 1);
    const ports = Array.from({ length: count }, (_, index) =>
      index === 0 ? DEFAULT_PORT : `${DEFAULT_PORT} ${index + 1}`,
    );
    const [first] = inputs;
    const place = { id, label: node.name, ...(first?.scope && { parent: first.scope.loop }) };
    made.placeholder(place, { ...placeholderOf(node, reason), ports });
    const at = after(streams.link(inputs, id), { items: { one: id } });
    this.places.set(node, at);
    this.outlets.set(
      node,
      ports.map((port) => ({ ...(count > 1 ? branch(at, port) : at), name: node.name })),
    );
    if (node.outgoing.some(isMain))
      made.remark(
        undefined,
        'The nodes after a placeholder read its output as one item. If its replacement gives several, put them in a For each.',
      );
  }
}

/** Whether all that comes back by these wires is from the loop's own body, and there is one. */
function leadsBack(loop: SourceNode, back: Wire[]): boolean {
  const body = new Set(loop.outgoing.filter((wire) => isMain(wire) && wire.output === 1).map(({ to }) => to));
  for (const node of body) if (node !== loop) for (const wire of node.outgoing) if (isMain(wire)) body.add(wire.to);
  const isInside = ({ from, output }: Wire) => (from === loop ? output === 1 : body.has(from));
  const wayBack = new Set(back);
  for (const { from } of wayBack) if (from !== loop) for (const wire of from.incoming.filter(isMain)) wayBack.add(wire);
  return back.length > 0 && back.every(({ from }) => from !== loop) && [...wayBack].every(isInside);
}

/** What "Always Output Data" and "On Error" make of a node's outlets. */
function withSettings({ node, failures, job: { streams } }: Step, [first, ...others]: Outlets): Outlets {
  let main = first;
  if (main && node.alwaysOutputData && 'list' in main.items) {
    const whole = failures.length > 0 ? main : streams.gather(main);
    main = after(whole, { items: { list: `(${listOf(whole)}.length > 0 ? ${listOf(whole)} : [{}])` } });
  }
  if (failures.length === 0) return [main, ...others];
  if (errorModeOf(node) === 'continueErrorOutput') return [main, streams.settle(streams.join(failures))];
  return [{ ...streams.join([...(main ? [main] : []), ...failures]), isParted: (main ?? failures[0])?.isParted }];
}
