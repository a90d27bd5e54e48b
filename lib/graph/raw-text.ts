import type { Effort } from './effort';
import { withDefaults } from './fields';
import type { GraphNode, Reading } from './graph';
import type { Report } from './problems';
import { ancestorsOf } from './reach';

/** Which fields of which nodes' outputs may hold a text. `undefined` stands for the whole output. */
class Places {
  private readonly members = new Map<GraphNode, Set<string | undefined>>();

  constructor(private readonly effort: Effort) {}

  /** False if it was there already. */
  add(node: GraphNode, member: string | undefined): boolean {
    this.effort.look(2);
    const members = this.members.get(node) ?? new Set();
    if (members.has(member) || members.has(undefined)) return false;
    this.members.set(node, members.add(member));
    return true;
  }

  of(node: GraphNode): (string | undefined)[] {
    return [...(this.members.get(node) ?? [])];
  }

  meets({ source, member }: Reading): boolean {
    this.effort.look(1);
    const held = this.members.get(source);
    return held !== undefined && (member === undefined || held.has(undefined) || held.has(member));
  }
}

const sourcesOf = (node: GraphNode) => node.incoming.map(({ from }) => from);
const passesInput = ({ definition }: GraphNode) => definition.output === 'input';

function readingsOf(node: GraphNode): Reading[] {
  if (!node.definition.readsInput) return node.readings;
  return [...node.readings, ...sourcesOf(node).map((source) => ({ source, member: undefined, field: '' }))];
}

/** Follows the text back to where it entered the run. A model or a service makes new text; other nodes only copy. */
function traceBack({ source, member }: Pick<Reading, 'source' | 'member'>, raw: Places): void {
  if (!raw.add(source, member)) return;
  const { effect, shields, echoes } = source.definition;
  const copies = effect === 'pure' || echoes === true || (echoes !== undefined && echoes === (member ?? echoes));
  if (passesInput(source)) for (const earlier of sourcesOf(source)) traceBack({ source: earlier, member }, raw);
  else if (copies && !shields) for (const reading of readingsOf(source)) traceBack(reading, raw);
}

/** Marks every output of these nodes that is made from the text, short of those that the author has allowed. */
function traceForward(nodes: GraphNode[], raw: Places): void {
  for (let grew = true; grew; ) {
    grew = false;
    for (const node of nodes) {
      if (node.source.readsRawText) continue;
      const inside = node.children?.nodes.some((child) => child.outgoing.length === 0 && raw.of(child).length > 0);
      const made = inside || (!node.children && readingsOf(node).some((reading) => raw.meets(reading)));
      const members = passesInput(node) ? sourcesOf(node).flatMap((source) => raw.of(source)) : made ? [undefined] : [];
      for (const member of members) grew = raw.add(node, member) || grew;
    }
  }
}

function isShield({ definition, source }: GraphNode): boolean {
  return definition.shields?.(withDefaults(definition.fields, source.config)) ?? false;
}

/** Blocks each node after a guard that reads the text which the guard was put there to hide. */
export function checkRawText(nodes: GraphNode[], report: Report): void {
  const guards = nodes.filter(isShield);
  const shields = new Set(guards);
  const ancestors = new Map(guards.length > 0 ? nodes.map((node) => [node, new Set(ancestorsOf(node))]) : []);
  for (const guard of guards) {
    const raw = new Places(report.effort);
    for (const reading of guard.readings) traceBack(reading, raw);
    const later = new Set(nodes.filter((node) => ancestors.get(node)?.has(guard)));
    traceForward(
      nodes.filter((node) => !shields.has(node) && (!later.has(node) || passesInput(node))),
      raw,
    );
    for (const node of later) {
      const reading =
        shields.has(node) || node.source.readsRawText ? undefined : readingsOf(node).find((one) => raw.meets(one));
      if (!reading) continue;
      const message = `"${node.id}" reads from "${reading.source.id}" the text that "${guard.id}" hides. Use {{ ${guard.id}.text }}, or mark this as intended.`;
      report.add(node.id, { code: 'GUARDRAIL_BYPASSED', field: reading.field || undefined, message });
    }
  }
}
