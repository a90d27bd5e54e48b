import { compileConfig } from './config';
import { withDefaults } from './fields';
import type { GraphNode, Reach } from './graph';
import { type Catalogue, canBeInner, needsCarrier } from './node';
import { type Finding, Report } from './problems';
import type { Names } from './references';
import { createNode } from './structure';

export function joinReach(nodes: GraphNode[]): Reach {
  return {
    writes: nodes.some(({ reach }) => reach.writes),
    calls: [...new Set(nodes.flatMap(({ reach }) => reach.calls))],
    callsUnnamed: nodes.some(({ reach }) => reach.callsUnnamed),
  };
}

/** Compiles the nodes inside a node's config. Whatever is found of them is reported as their owner's. */
export function compileInner(
  owner: GraphNode,
  catalogue: Catalogue,
  namesFor: (node: GraphNode) => Names,
  report: Report,
): void {
  const { definition: outer, source, model } = owner;
  for (const { field, ...written } of outer.inner?.(withDefaults(outer.fields, source.config)) ?? []) {
    const complain = (finding: Finding) =>
      report.add(owner.id, { ...finding, field, message: `${written.id}: ${finding.message}` });
    const definition = catalogue.get(written.type);
    if (!definition || !canBeInner(definition)) {
      complain({ code: 'UNKNOWN_NODE_TYPE', message: `No node of type "${written.type}" can be used here.` });
      continue;
    }

    const node = { ...createNode(written, definition), index: 0, depth: owner.depth + 1, parent: owner, ends: false };
    const found = new Report(report.effort);
    node.config = compileConfig(node, namesFor(node), found);
    // Inside its owner, the carrier's $json would be this node's input, so the owner resolves it.
    if (model && definition.slots?.model) {
      node.model = model;
      node.carriers.model = (scope) => owner.carriers.model?.(scope.owner ?? scope) ?? {};
    } else if (needsCarrier(definition, 'model', written.config))
      complain({ code: 'NO_MODEL_WIRED', message: 'It needs a model.' });

    for (const problem of found.problems) complain(problem);
    for (const resource of found.resources) report.resources.push({ ...resource, node: owner.id, field });
    for (const reading of node.readings) owner.readings.push({ ...reading, field });
    owner.reach = joinReach([owner, node]);
    owner.inner.set(node.id, { nodes: [node], roots: [node], speakers: [] });
  }
}
