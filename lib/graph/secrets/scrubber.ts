import { z } from 'zod';
import { asText, fieldOf, isObject, type JsonObject } from '@/lib/json';
import type { Field } from '../fields';
import type { Catalogue } from '../node';
import type { WorkflowFile, WorkflowNode } from '../workflow';
import { isSecretName, literalOf, type Replace, replaceWhole, replaceWithin, type Suspicion } from './text';

export const omission = z.object({
  kind: z.enum(['secret', 'pin']),
  node: z.string().optional(),
  place: z.string().describe('Labels from the outside in, such as `Headers › Authorization`.'),
  credential: z.string().optional().describe('The credential that the file names in its place.'),
});

export type Omission = z.infer<typeof omission>;

/** Stands for a secret where a credential cannot. */
export const REMOVED = '[removed]';

export const SET_ASIDE = 'Set-aside loop';
/** A shorter secret may well be an ordinary word in other places. */
export const SHORTEST_REPEATED = 8;
export const MOST_REPEATED = 200;
const HARMLESS_HEADER = /^(?:accept(?:-\w+)?|content-type|user-agent|cache-control|[\w-]+-(?:version|beta))$/i;
const PLAIN_WORDS = /^[\s/.,_-]*(?:(?:[A-Z]?[a-z]+|[A-Z]+|\d{1,4})(?:[\s/.,_-]+|$))*$/;

export interface Site {
  node?: string;
  place: string[];
  /** The fields by which an object's members are known here. */
  fields: Field[];
  /** The field that this value is, or is part of. */
  field?: Field;
  /** All that is written at and below this place is secret. */
  isSecret?: boolean;
}

export const isPlainValue = (literal: string) => literal.length <= 12 && PLAIN_WORDS.test(literal);

/** Any header or environment variable may be a key, so only what is plainly not one is kept. */
function isPlainPair(name: string, value: unknown): boolean {
  if (typeof value === 'object') return false;
  return HARMLESS_HEADER.test(name) || isPlainValue(literalOf(String(value)));
}

/** A JSON Schema for a password describes one, and holds none. */
const isSchema = (value: unknown) => /^(?:string|number|integer|object)$/.test(asText(fieldOf(value, 'type') ?? ''));

/** Finds each secret in a file, and has `replacer` say what stands in its place. */
export class Scrubber {
  readonly omitted = new Map<string, Omission>();
  /** Each secret that was found, with the credential that stands for it, once one does. */
  readonly found = new Map<string, string | undefined>();
  /** Secrets to look for as they are, wherever else they stand. */
  repeated: string[] = [];
  private readonly secretFields: Field[];

  constructor(
    private readonly file: WorkflowFile,
    private readonly catalogue: Catalogue,
    private readonly taken = new Set<string>(),
  ) {
    this.secretFields = [...catalogue.values()].flatMap(({ fields }) => fields.filter(({ secret }) => secret));
  }

  /** The second pass also finds what the first has found, wherever else it stands. */
  scrubTwice(): WorkflowFile {
    this.scrub();
    this.repeated = [...this.found.keys()]
      .filter(({ length }) => length >= SHORTEST_REPEATED)
      .slice(0, MOST_REPEATED)
      .sort((a, b) => b.length - a.length);
    return this.scrub();
  }

  protected suspicionAt({ field }: Site): Suspicion {
    if (field?.secret) return 'request';
    return field?.editor === 'code' || field?.editor === 'list' ? 'technical' : 'prose';
  }

  private scrub(): WorkflowFile {
    const { nodes, edges, agent, ...settings } = this.file;
    const loop = agent?.loop && { ...agent.loop, nodes: agent.loop.nodes.map((node) => this.node(node, [SET_ASIDE])) };
    return {
      ...(this.value(settings, { place: [], fields: [] }) as typeof settings),
      nodes: nodes.map((node) => this.node(node, [])),
      edges,
      ...(agent && { agent: { ...agent, loop } }),
    };
  }

  private node(node: WorkflowNode, place: string[]): WorkflowNode {
    const { config, label, onError, pin } = node;
    const site = { node: node.id, place, fields: [] };
    return {
      ...node,
      ...this.members({ label, onError, ...(pin && { pin }) }, site),
      config: this.members(config, { ...site, fields: this.fieldsOf(node.type) }),
    };
  }

  /** A type that is unknown may be a misspelling of any. */
  private fieldsOf(type: unknown): Field[] {
    return this.catalogue.get(String(type))?.fields ?? this.secretFields;
  }

  private value(value: unknown, site: Site): unknown {
    if (Array.isArray(value)) return value.map((_, index) => this.entry(value, index, site));
    if (isObject(value)) return site.field?.editor === 'tools' ? this.tool(value, site) : this.members(value, site);
    if (typeof value === 'number' && site.isSecret) return this.replacer(site)(String(value));
    return typeof value === 'string' ? this.text(value, site) : value;
  }

  private entry(list: unknown[], index: number, site: Site): unknown {
    const [previous, name] = [list[index - 1], fieldOf(list[index], 'name')];
    const followsFlag =
      typeof previous === 'string' && /^--?[\w-]+$/.test(previous) && isSecretName(previous, 'request');
    const place = [
      ...site.place,
      typeof name === 'string' && /^[\w -]{1,64}$/.test(name) ? name : `Entry ${index + 1}`,
    ];
    return this.value(list[index], { ...site, place, isSecret: site.isSecret || followsFlag });
  }

  /** A tool is a node: its config is either a member of it, or the tool itself. */
  private tool({ config, ...tool }: JsonObject, { node, place }: Site): JsonObject {
    const fields = this.fieldsOf(tool.type === 'function' ? 'code' : (tool.nodeType ?? tool.type));
    const site = { node, place, fields };
    return { ...this.members(tool, site), ...(config !== undefined && { config: this.value(config, site) }) };
  }

  private members(object: JsonObject, site: Site): JsonObject {
    const entries = Object.entries(object).map(([name, member]) => [
      name,
      this.value(member, this.siteOf(name, object, site)),
    ]);
    return Object.fromEntries(entries);
  }

  private siteOf(name: string, object: JsonObject, site: Site): Site {
    const suspicion = this.suspicionAt(site);
    const declared = site.fields.find((entry) => entry.name === name);
    const place = [...site.place, declared?.label ?? replaceWithin(name, suspicion, () => REMOVED)];
    // A row such as a Start variable says in its `name` what its `default` or `value` is.
    const meaning = /^(?:default|value)$/.test(name) && typeof object.name === 'string' ? object.name : name;
    const isNamed = (!declared || meaning !== name) && !isSchema(object[name]) && isSecretName(meaning, suspicion);
    const isPair = site.field?.secret && site.field.editor === 'pairs' && !isPlainPair(name, object[name]);
    const isSecret = site.isSecret || isNamed || isPair || declared?.editor === 'secret';
    if (!declared) return { ...site, place, isSecret, fields: [] };
    // An entry of a list, such as a fallback model, may repeat the fields of its node.
    const fields = declared.fields ?? (declared.editor === 'list' ? site.fields : []);
    const isPairsAsText = declared.secret && declared.editor === 'pairs' && !isObject(object[name]);
    return { node: site.node, place, fields, field: declared, isSecret: isSecret || isPairsAsText };
  }

  private text(text: string, site: Site): string {
    const replace = this.replacer(site);
    const scrubbed = site.isSecret ? replaceWhole(text, replace) : replaceWithin(text, this.suspicionAt(site), replace);
    return this.repeated.reduce((rest, secret) => rest.replaceAll(secret, () => replace(secret)), scrubbed);
  }

  protected replacer({ node, place: labels, field }: Site): Replace {
    return (secret) => {
      if (secret === REMOVED) return secret;
      const credential = field?.secret ? (this.found.get(secret) ?? this.nameFor(node, labels.at(-1))) : undefined;
      this.found.set(secret, credential ?? this.found.get(secret));
      const place = labels.join(' › ');
      this.omitted.set(`${node} ${place} ${credential}`, { kind: 'secret', node, place, credential });
      return credential ? `\${credential.${credential}}` : REMOVED;
    };
  }

  protected nameFor(node = '', label = ''): string {
    const name = credentialName([this.file.name, node, label], (candidate) => this.taken.has(candidate));
    this.taken.add(name);
    return name;
  }
}

/** It begins with the workflow's name, so that an import does not pick up another workflow's key by chance. */
export function credentialName([workflow = '', ...rest]: string[], isTaken: (name: string) => boolean): string {
  const parts = [replaceWithin(workflow, 'prose', () => ''), ...rest].map((part) => part.slice(0, 18));
  const stem =
    parts
      .join('_')
      .toUpperCase()
      .replace(/[^A-Z0-9]+/g, '_')
      .replace(/^[\d_]+|_$/g, '') || 'SECRET';
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${stem}_${number}`;
  return name;
}
