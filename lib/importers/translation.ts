import { RESOURCE_REFERENCE } from '@/lib/expression/bindings';
import { freshId } from '@/lib/graph/editing/names';
import { layOut } from '@/lib/graph/layout';
import { credentialName } from '@/lib/graph/secrets';
import {
  DEFAULT_PORT,
  IDENTIFIER,
  type WorkflowEdge,
  type WorkflowFile,
  type WorkflowNode,
  workflowFile,
} from '@/lib/graph/workflow';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { type Converted, damaged, type Surroundings, shaped } from './format';

/** Thrown while a node is translated, to make it a placeholder. The message is the reason, as a sentence. */
export class Untranslatable extends Error {}

const OPENING = new RegExp(String.raw`\{\{+|\{$|\$(?=${RESOURCE_REFERENCE.slice(2)})`, 'g');

/** A template that gives this very text. Without it, a foreign file could name one of the workspace's credentials. */
export const verbatim = (text: string) => text.replace(OPENING, (opening) => `{{ '${opening}' }}`);

/** How an expression reads a member, such as `.title`, `[0]` or `["c-d"]`. */
export const member = (key: string | number) =>
  typeof key === 'string' && IDENTIFIER.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;

type Place = Pick<WorkflowNode, 'id' | 'label' | 'parent' | 'saveAs'>;

/** A workflow that is being made of another tool's, with its report. */
export class Translation {
  readonly nodes: WorkflowNode[] = [];
  readonly edges: WorkflowEdge[] = [];
  private readonly unsupported: Converted['unsupported'] = [];
  private readonly remarks = new Map<string, Converted['remarks'][number]>();
  private readonly secrets = new Map<string, string>();
  private readonly names = new Set<string>();
  private readonly models = new Map<string, string>();

  constructor(
    private readonly name: string,
    readonly surroundings: Surroundings,
  ) {}

  /** Keeps ids away from a name that expressions use for something else, such as a Start variable. */
  reserve(name: string): void {
    this.names.add(name);
  }

  /** A free id that resembles the title. `fallback` serves for a title with no Latin letters. */
  id(title: string, fallback = 'step'): string {
    const words =
      title
        .slice(0, 200)
        .normalize('NFKD')
        .replace(/\p{M}/gu, '')
        .toLowerCase()
        .match(/[a-z0-9]+/g) ?? [];
    const id = freshId(
      words
        .join('_')
        .replace(/^[\d_]+/, '')
        .slice(0, 40) || fallback,
      this.names,
    );
    this.names.add(id);
    return id;
  }

  add(node: WorkflowNode): WorkflowNode {
    if (this.nodes.length === LIMITS.nodes)
      throw damaged(`The workflow needs more than ${LIMITS.nodes} nodes, which is the limit.`);
    const added = { ...node, ...(node.label && { label: node.label.slice(0, 200) }) };
    this.nodes.push(added);
    return added;
  }

  link(from: string, to: string, port = DEFAULT_PORT): void {
    this.edges.push({ from, to, ...(port !== DEFAULT_PORT && { port }) });
  }

  /** Nodes with the same settings share one AI Model node. Without settings it is the workspace's default. */
  wireModel(to: string, settings: JsonObject | null = this.surroundings.defaultModel): void {
    const key = JSON.stringify(settings);
    const from =
      this.models.get(key) ?? this.add({ id: this.id('model'), type: 'ai-model', config: settings ?? {} }).id;
    this.models.set(key, from);
    this.edges.push({ from, to, slot: 'model' });
    if (!settings) this.remark(from, 'The workspace has no default model. Choose one in this node.');
  }

  placeholder(
    place: Place,
    config: { kind: string; reason: string; original: unknown; ports?: string[] },
  ): WorkflowNode {
    this.unsupported.push({ node: place.id, reason: config.reason });
    return this.add({ ...place, type: 'placeholder', config });
  }

  remark(node: string | undefined, text: string): void {
    this.remarks.set(`${node} ${text}`, { node, text });
  }

  /** The reference that stands for a secret. Those in a node's config are also found afterwards, without this. */
  secret(label: string, value: string): string {
    const isTaken = (name: string) => this.secrets.has(name) || this.surroundings.credentials.has(name);
    const name = credentialName([this.name, label], isTaken);
    this.secrets.set(name, value);
    return `\${credential.${name}}`;
  }

  finish({ description = '', ...settings }: Partial<Omit<WorkflowFile, 'nodes' | 'edges'>> = {}): Converted {
    const { nodes, edges, unsupported, secrets } = this;
    const name = this.name.trim().slice(0, 200) || 'Imported workflow';
    if (description.length > 4000) this.remark(undefined, 'The description was cut to 4,000 characters.');
    const file = shaped(workflowFile, {
      format: 1,
      name,
      description: description.slice(0, 4000),
      ...settings,
      nodes,
      edges,
    });
    return {
      file: layOut(file, this.surroundings.catalogue),
      unsupported,
      remarks: [...this.remarks.values()],
      secrets,
    };
  }
}
