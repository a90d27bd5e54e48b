import { keyOf, nodeIdOf, outerAddress, prefixOf, RUN } from '@/lib/engine/address';
import { type CalleeMark, calleeKey } from '@/lib/engine/call';
import type { History, StepRecord } from '@/lib/engine/history';
import type { Body, Environment, Graph, GraphNode, Scope } from '@/lib/graph/graph';
import type { WorkspaceServices } from '@/lib/services';
import type { RunView } from '@/lib/services/runs/schema';

/** A step as it stood in its run, so that its config can be filled in again as it was then. */
export interface RecordedStep extends Scope {
  node: GraphNode;
  record: StepRecord;
  owner: RecordedStep | undefined;
  /** The workflow that it belongs to, if that is not the run's own. */
  callee: string | undefined;
}

/** One pass through a body. */
interface Pass extends Pick<RecordedStep, 'workflowInput' | 'loop' | 'callee' | 'owner'> {
  body: Body;
  /** The pass around it, whose names it sees. */
  outer: Pass | undefined;
  /** The rounds of each node, with their places in the journal. */
  rounds: Map<string, { place: number; record: StepRecord }[]>;
}

/** A journal holds what each step was handed and gave, but not its filled-in config. This works that out again. */
export class Recording {
  readonly steps = new Map<string, RecordedStep>();
  private readonly passes = new Map<string, Pass | undefined>();

  private constructor(
    readonly history: History,
    readonly graph: Graph,
    readonly usage: RunView['usage'],
    private readonly environment: Environment,
  ) {}

  /** `credential` gives today's secrets: one that was replaced since is no change to a step. */
  static async of(
    { runs, versions, variables }: WorkspaceServices,
    runId: string,
    credential: Environment['credential'] = () => '',
  ): Promise<Recording> {
    const [run, { history }] = await Promise.all([runs.get(runId), runs.history(runId)]);
    const { values } = await variables.at(history.variablesRevision);
    const { graph } = await versions.get(run.versionId);
    const recording = new Recording(history, graph, run.usage, {
      runId,
      credential,
      variable: (name) => values.get(name),
    });
    let place = 0;
    for (const [address, record] of history.records) {
      if (address === RUN) continue;
      const prefix = prefixOf(address);
      if (!recording.passes.has(prefix))
        recording.passes.set(prefix, await recording.passOf(address, record.input, versions));
      recording.add(address, record, place++);
    }
    return recording;
  }

  /** `input` is that of the pass's first step: a loop's item, or a sub-workflow's input. */
  private async passOf(
    address: string,
    input: unknown,
    versions: WorkspaceServices['versions'],
  ): Promise<Pass | undefined> {
    const holder = outerAddress(address);
    const owner = this.steps.get(holder);
    const fresh = { owner, rounds: new Map(), outer: undefined, loop: undefined, callee: undefined };
    if (holder === RUN) return { ...fresh, body: this.graph.body, workflowInput: this.history.run.input };
    if (!owner) return undefined;

    const key = keyOf(prefixOf(address));
    const { workflowInput, loop, callee, node } = owner;
    const within = { ...fresh, outer: this.passes.get(prefixOf(holder)), workflowInput, loop, callee };
    if (node.children) return { ...within, body: node.children, loop: { item: input, index: Number(key) } };
    const mark = this.history.recall(holder, calleeKey(key)) as CalleeMark | undefined;
    if (mark && 'versionId' in mark) {
      const { graph, workflowId } = await versions.get(mark.versionId);
      return { ...fresh, body: graph.body, workflowInput: input, callee: workflowId };
    }
    const body = mark && node.inner.get(mark.node);
    return body && { ...within, body };
  }

  private add(address: string, record: StepRecord, place: number): void {
    const pass = this.passes.get(prefixOf(address));
    const id = nodeIdOf(address);
    const node = pass?.body.nodes.find((candidate) => candidate.id === id);
    if (!pass || !node) return;
    const { workflowInput, loop, callee, owner, rounds } = pass;
    rounds.set(id, [...(rounds.get(id) ?? []), { place, record }]);
    const outputOf = (source: GraphNode) => {
      let home = pass;
      for (let depth = node.depth; depth > source.depth && home.outer; depth--) home = home.outer;
      return home.rounds.get(source.id)?.findLast((round) => round.place < place)?.record.output;
    };
    const { environment } = this;
    const { input } = record;
    this.steps.set(address, { node, record, input, workflowInput, loop, callee, owner, environment, outputOf });
  }
}
