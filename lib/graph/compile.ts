import { MillraceError } from '@/lib/errors';
import { isTemplate } from '@/lib/expression';
import { LIMITS } from '@/lib/limits';
import { compileConfig } from './config';
import { EFFORT } from './effort';
import { withDefaults } from './fields';
import type { Entry, Graph, GraphNode } from './graph';
import { compileInner, joinReach } from './inner';
import { acceptInput, type InputField, inputField } from './inputs';
import type { Catalogue } from './node';
import { orderBody } from './ordering';
import { type Problem, Report, type Resource } from './problems';
import { checkRawText } from './raw-text';
import { Names } from './references';
import { buildStructure, isTakenName, type Structure } from './structure';
import { type Carriers, wire } from './wiring';
import { SLOTS, type WorkflowFile } from './workflow';

export interface Compiled {
  /** Undefined while a problem blocks. */
  graph: Graph | undefined;
  problems: Problem[];
  /** For the caller to look up with `missingResources`, since only it knows the workspace. */
  resources: Resource[];
  /** As much of the graph as could be understood, for an editor. */
  structure: Structure;
  entries: Entry[];
  /** Those of the first entry. */
  inputs: InputField[];
  /** In the units of `LIMITS.checkingWork`. */
  work: number;
}

function declaredInputs({ id, source, definition }: GraphNode, report: Report): InputField[] {
  const rows = definition.inputs?.(withDefaults(definition.fields, source.config)) ?? source.config.variables;
  const inputs = (Array.isArray(rows) ? rows : []).flatMap((row) => inputField.safeParse(row).data ?? []);
  const complain = (code: string, message: string, blocking = true) =>
    report.add(id, { code, field: definition.inputs ? 'fields' : 'variables', message, blocking });
  const seen = new Set<string>();
  for (const input of inputs) {
    const { name } = input;
    if (name.trim() === '') complain('MISSING_PARAMETER', 'Give each variable a name.');
    else if (seen.has(name)) complain('INVALID_PARAMETER', `Two variables are named "${name}".`);
    else if (isTakenName(name))
      complain('RESERVED_NAME', `"${name}" has its own meaning. Read this variable as begin.${name}.`, false);
    seen.add(name);
  }
  // A default that is a template is filled in, and judged, when the Start node runs.
  return inputs.map((input) => {
    if (input.default === undefined) return input;
    if (isTemplate(JSON.stringify(input.default))) return { ...input, default: undefined, optional: true };
    try {
      acceptInput([input], {});
    } catch (error) {
      if (!(error instanceof MillraceError)) throw error;
      complain('INVALID_PARAMETER', error.message);
    }
    return input;
  });
}

const TOO_COMPLEX: Problem = {
  code: 'TOO_COMPLEX',
  message: 'This workflow takes too much work to check. Fix its other problems, or move parts into sub-workflows.',
  blocking: true,
};

function compileSteps(
  steps: GraphNode[],
  carriers: Carriers,
  namesFor: (node: GraphNode) => Names,
  catalogue: Catalogue,
  report: Report,
): void {
  for (const node of steps) {
    const wired = carriers.get(node) ?? {};
    const names = namesFor(node);
    for (const slot of SLOTS) {
      const carrier = wired[slot];
      if (!carrier) continue;
      report.effort.spend(JSON.stringify(carrier.source.config).length * EFFORT.character);
      node.carriers[slot] = compileConfig(carrier, names, report);
    }
    node.model = wired.model;
    node.config = compileConfig(node, names, report);
    compileInner(node, catalogue, namesFor, report);
  }
}

/** Runs every check, and compiles the workflow if none blocks. The server and the Studio share this. */
export function compile(file: WorkflowFile, catalogue: Catalogue): Compiled {
  const report = new Report();
  const structure = buildStructure(file, catalogue, report);
  const steps = structure.bodies.flatMap(({ nodes }) => nodes);
  let entries: Entry[] = [];
  const finished = report.effort.within(LIMITS.checkingWork, () => {
    const carriers = wire(file, structure, report);
    for (const body of structure.bodies) orderBody(body, report);
    entries = structure.triggers.map((node) => ({ node, inputs: declaredInputs(node, report) }));
    const named = entries.flatMap((entry) => entry.inputs);
    compileSteps(steps, carriers, (node) => new Names(node, structure, named, report.effort), catalogue, report);
    checkRawText(steps, report);
  });
  if (!finished) report.add(undefined, TOO_COMPLEX);
  const inputs = entries[0]?.inputs ?? [];

  const { problems, resources } = report;
  const inTemplates = resources.filter(({ kind, credentialTypes }) => kind === 'credential' && !credentialTypes);
  const credentials = [...new Set(inTemplates.map(({ name }) => name))];
  const graph = problems.some(({ blocking }) => blocking)
    ? undefined
    : { file, body: structure.body, entries, inputs, credentials, reach: joinReach(steps) };
  return { graph, problems, resources, structure, entries, inputs, work: report.effort.spent };
}

/** The trigger with this id, or without one the first. */
export function entryOf({ entries }: Pick<Graph, 'entries'>, id: string | undefined): Entry {
  const entry = id === undefined ? entries[0] : entries.find(({ node }) => node.id === id);
  if (entry) return entry;
  const message = `entry: There is no trigger "${id}". Choose from: ${entries.map(({ node }) => node.id).join(', ')}.`;
  throw new MillraceError('INVALID_REQUEST', message, { details: { field: 'entry' } });
}

/** An input to try a trigger with, if its kind has one. */
export function sampleOf({ node: { definition, source } }: Entry): unknown {
  return definition.sample?.(withDefaults(definition.fields, source.config));
}
