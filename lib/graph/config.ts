import type { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import {
  type Bindings,
  compileExpression,
  compileTemplate,
  type Evaluate,
  isTemplate,
  refuseMisspeltReference,
} from '@/lib/expression';
import { asText, checkLimits, type JsonObject } from '@/lib/json';
import { EFFORT } from './effort';
import { type Field, withDefaults, writtenOrDefault } from './fields';
import type { GraphNode, Reach, Resolve, Scope } from './graph';
import { namedBy } from './named';
import type { NodeDefinition } from './node';
import { plainFault } from './plain-fault';
import type { Finding, Report, Resource } from './problems';
import type { Names } from './references';

type Read = Evaluate<Scope>;

/** Undefined for a value with no template in it, which then needs no work at run time. */
function compileValue(
  value: unknown,
  path: string[],
  entry: Field,
  compileText: (text: string, path: string[]) => Read,
): Read | undefined {
  if (entry.literal || entry.isLiteralPart?.(path)) return undefined;
  if (typeof value === 'string' && isTemplate(value)) return compileText(value, path);
  if (typeof value === 'string') refuseMisspeltReference(value);
  if (typeof value !== 'object' || value === null) return undefined;
  const parts = Object.entries(value).flatMap(([key, member]) => {
    const read = compileValue(member, [...path, key], entry, compileText);
    return read ? [{ key, read }] : [];
  });
  return parts.length > 0 ? (scope) => filled(value, parts, scope) : undefined;
}

function filled(constants: object, parts: { key: string; read: Read }[], scope: Scope): JsonObject {
  const copy = (Array.isArray(constants) ? [...constants] : { ...constants }) as JsonObject;
  for (const { key, read } of parts) copy[key] = read(scope);
  return copy;
}

function describeIssue({ label }: Field, issue: z.core.$ZodIssue): string {
  const place = issue.path.map((key) => (typeof key === 'number' ? `entry ${key + 1}` : String(key)));
  return `${[label, ...place].join(', ')}: ${plainFault(issue)}.`;
}

/** Whether a template stands at or above this place, so that its value cannot be judged before the run. */
function isDeferred(value: unknown, [key, ...rest]: PropertyKey[]): boolean {
  if (typeof value === 'string') return isTemplate(value);
  return key !== undefined && typeof value === 'object' && value !== null && isDeferred(Reflect.get(value, key), rest);
}

function validated(entry: Field, read: Read): Read {
  return (scope) => {
    const value = read(scope);
    // An expression can make a value that shares its parts, and is gigabytes to whatever reads all of it.
    checkLimits(value);
    if (entry.editor === 'values') return value;
    const result = entry.schema.safeParse(value);
    if (result.success) return result.data;
    const messages = result.error.issues.slice(0, 3).map((issue) => describeIssue(entry, issue));
    throw new MillraceError('INVALID_PARAMETER', messages.join(' '));
  };
}

/** One field of one node, on its way from the file to a constant or a reader. */
class FieldCompiler {
  constructor(
    private readonly entry: Field,
    private readonly owner: string,
    private readonly names: Names,
    private readonly report: Report,
  ) {}

  compile(value: unknown, config: JsonObject): { constant?: unknown; read?: Read } {
    const { entry } = this;
    if (value === undefined) {
      if (entry.required) this.complain({ code: 'MISSING_PARAMETER', message: `Fill in "${entry.label}".` });
      return {};
    }
    try {
      if (entry.editor === 'expression') {
        return { read: compileExpression(entry.rewrite?.(asText(value)) ?? asText(value), this.bindings) };
      }
      const read = compileValue(value, [], entry, (text, path) =>
        compileTemplate(text, this.bindings, path.length === 0 ? entry.place?.(config) : undefined),
      );
      const result = entry.schema.safeParse(value);
      for (const issue of result.error?.issues ?? []) {
        if (!read || !isDeferred(value, issue.path))
          this.complain({ code: 'INVALID_PARAMETER', message: describeIssue(entry, issue) });
      }
      for (const named of read || result.success ? namedBy(entry, value) : [])
        this.report.resources.push({ ...named, node: this.owner, field: entry.name });
      return read ? { read: validated(entry, read) } : { constant: result.data };
    } catch (error) {
      if (!(error instanceof MillraceError)) throw error;
      this.complain({ code: error.code, message: `${entry.label}: ${error.message}` });
      return {};
    }
  }

  private readonly bindings: Bindings<Scope> = {
    path: (path) => this.names.bind(path, (finding) => this.complain(finding), this.entry.name),
    count: () => this.report.effort.spend(EFFORT.term),
    variable: (name) => {
      this.use('variable', name);
      return (scope) => scope.environment.variable(name);
    },
    credential: (name) => {
      if (!this.entry.secret) {
        const message = `"${this.entry.label}" cannot hold a credential. Only keys, headers, URLs and request bodies can.`;
        this.complain({ code: 'SECRET_NOT_ALLOWED', message });
      }
      this.use('credential', name);
      return (scope) => scope.environment.credential(name);
    },
  };

  private complain(finding: Finding): void {
    this.report.add(this.owner, { field: this.entry.name, ...finding });
  }

  private use(kind: Resource['kind'], name: string): void {
    this.report.resources.push({ kind, name, node: this.owner, field: this.entry.name });
  }
}

/** `constants` lacks every field that holds a template, so whatever such a field might allow counts as allowed. */
function reachOf(
  { fields, effect, effectOf }: NodeDefinition,
  constants: JsonObject,
  called?: { workflows: string[]; others: boolean },
): Reach {
  const strongest = effectOf?.(constants) ?? effect;
  const named = fields.filter(({ editor }) => editor === 'workflow').map(({ name }) => constants[name]);
  const callsUnnamed = named.includes(undefined) || called?.others === true;
  return {
    writes: strongest === 'write' || strongest === 'idempotent' || callsUnnamed,
    calls: [...named.filter((id) => typeof id === 'string'), ...(called?.workflows ?? [])],
    callsUnnamed,
  };
}

/** Checks a node's config and compiles it. A carrier's is compiled with the names of the node that it serves. */
export function compileConfig(node: GraphNode, names: Names, report: Report): Resolve {
  const { id, source, definition } = node;
  const { fields, title } = definition;
  for (const name of Object.keys(source.config).filter((key) => !fields.some((entry) => entry.name === key))) {
    report.add(id, { code: 'UNKNOWN_PARAMETER', field: name, message: `${title} has no parameter "${name}".` });
  }

  const config = withDefaults(fields, source.config);
  for (const finding of definition.check?.(config) ?? []) report.add(id, finding);

  const first = report.resources.length;
  const constants: JsonObject = {};
  const parts: { key: string; read: Read }[] = [];
  for (const entry of fields) {
    if (entry.appliesWhen?.(config) === false) continue;
    const { constant, read } = new FieldCompiler(entry, id, names, report).compile(
      writtenOrDefault(entry, source.config),
      config,
    );
    constants[entry.name] = constant;
    if (read) parts.push({ key: entry.name, read });
  }
  for (const resource of report.resources.slice(first)) {
    if (resource.kind === 'store' && definition.makesStore?.(config)) resource.made = true;
    if (resource.kind === 'workflow' && definition.role === 'trigger') resource.kind = 'watched';
  }
  const called = definition.calls?.(config);
  for (const name of called?.workflows ?? [])
    report.resources.push({ kind: 'workflow', name, node: id, field: called?.field ?? '' });
  if (definition.program) report.resources.push({ kind: 'program', name: definition.program, node: id, field: '' });
  node.reach = reachOf(definition, constants, called);
  return parts.length > 0 ? (scope) => filled(constants, parts, scope) : () => constants;
}
