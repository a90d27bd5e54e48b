import { RESOURCE_REFERENCE } from '@/lib/expression/bindings';
import { compile } from '@/lib/graph/compile';
import { freshId } from '@/lib/graph/editing/names';
import { layOut } from '@/lib/graph/layout';
import { credentialName } from '@/lib/graph/secrets/scrubber';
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
import { withoutKeys } from './originals';
import { randomKeysIn } from './random-keys';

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
  /** The credentials and variables that the workflow may name, each as `kind.NAME`. */
  private readonly issued = new Set<string>();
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
    const original = withoutKeys(config.original, (label, value) => {
      const name = this.store(label, value);
      this.remark(place.id, `Its ${label} held a secret, which is in the vault as ${name}.`);
      return `[vault:${name}]`;
    });
    return this.add({ ...place, type: 'placeholder', config: { ...config, original } });
  }

  remark(node: string | undefined, text: string): void {
    this.remarks.set(`${node} ${text}`, { node, text });
  }

  /** A new name for a credential, so that a file cannot pick one from the vault. */
  credential(label: string, prefix = this.name): string {
    const isTaken = (name: string) => this.issued.has(`credential.${name}`) || this.surroundings.credentials.has(name);
    const name = credentialName([prefix, label], isTaken);
    this.issued.add(`credential.${name}`);
    return name;
  }

  /** The reference to a variable. Its name should be marked, so that a file cannot pick just any. */
  variable(name: string): string {
    this.issued.add(`variable.${name}`);
    return `\${variable.${name}}`;
  }

  /** Puts a secret in the vault, and gives its name. It is taken out of every place where it is still written. */
  store(label: string, value: string): string {
    const name = this.credential(label);
    this.secrets.set(name, value);
    return name;
  }

  /** The reference that stands for a secret. Those in a node's config are also found afterwards, without this. */
  secret(label: string, value: string): string {
    return `\${credential.${this.store(label, value)}}`;
  }

  /** `verbatim` cannot see a reference that is put together of pieces, or that stands in a setting which is no text. */
  private refuseForeignNames(file: WorkflowFile): void {
    const { catalogue, defaultModel } = this.surroundings;
    const ours = this.models.get(JSON.stringify(defaultModel));
    for (const { kind, name, node } of compile(file, catalogue).resources) {
      if (/^(?:credential|variable)$/.test(kind) && node !== ours && !this.issued.has(`${kind}.${name}`))
        throw damaged(
          `The node "${node}" names Millrace's ${kind} ${name}, as another tool's file may not. Remove that.`,
        );
    }
  }

  /** Other tools' users keep keys among their data, for a later request to read. */
  private storeRandomKeys(): void {
    const stored = new Set(this.secrets.values());
    for (const { type, config } of this.nodes) {
      if (!['set', 'start', 'placeholder'].includes(type)) continue;
      for (const [label, key] of randomKeysIn(config)) {
        if (!stored.has(key)) this.store(label, key);
        stored.add(key);
      }
    }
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
    this.refuseForeignNames(file);
    this.storeRandomKeys();
    return {
      file: layOut(file, this.surroundings.catalogue),
      unsupported,
      remarks: [...this.remarks.values()],
      secrets,
    };
  }
}
