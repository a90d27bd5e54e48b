import type { z } from 'zod';
import { fieldOf, type JsonObject } from '@/lib/json';
import { type Field, fieldsOf, withDefaults } from './fields';
import type { InputField } from './inputs';
import type { Finding } from './problems';
import { DEFAULT_PORT, ERROR_PORT, type Slot, type WorkflowNode } from './workflow';

export const CATEGORIES = ['trigger', 'ai', 'logic', 'processing', 'documents', 'people', 'connect', 'output'] as const;
export type Category = (typeof CATEGORIES)[number];

const ICONS: Record<Category, string> = {
  trigger: 'play',
  ai: 'sparkles',
  logic: 'git-fork',
  processing: 'braces',
  documents: 'file-text',
  people: 'user-check',
  connect: 'plug',
  output: 'flag',
};

/**
 * What a step does to the world, which decides what happens to it around a crash.
 * - `pure`: nothing. It runs at once, and its record rides with the next commit.
 * - `read`: it may be repeated freely.
 * - `idempotent`: a write that may be repeated under the same key.
 * - `write`: it is never repeated unless a person says so.
 * - `composed`: it acts only through the step's journalled calls, and after a crash replays them.
 */
export type Effect = 'pure' | 'read' | 'idempotent' | 'write' | 'composed';

/** The ways in which the outside world starts a run without an API key. */
export const CHANNEL_KINDS = ['chat', 'webhook', 'form', 'schedule', 'mail', 'failure'] as const;
export type ChannelKind = (typeof CHANNEL_KINDS)[number];

type Shape = Record<string, z.ZodType>;

interface NodeSpec<Config extends z.ZodObject<Shape>> {
  type: string;
  title: string;
  summary: string;
  /** What people who come from other tools would search the palette for. */
  synonyms?: string;
  category: Category;
  /** The name of a Lucide icon that the Studio bundles (`NODE_ICONS`). Without one it has its category's. */
  icon?: string;
  config: Config;
  /** Defaults to `pure`. */
  effect?: Effect;
  /** For a node whose effect depends on its resolved config. `effect` then names the strongest. */
  effectOf?(config: z.output<Config>): Effect;
  /** For a write: what it gives in a test that has no mock for it, where empty fields would mislead. */
  standIn?(config: z.output<Config>): JsonObject;
  /** The output's fields, where they are known beforehand; `input` for a node that passes `$json` on. */
  output?: z.ZodObject<Shape> | 'input';
  /** Its runner reads `$json` although its config does not name it. */
  readsInput?: boolean;
  /** It is not pure, yet its output may repeat what it read: anywhere, or in the named field. */
  echoes?: true | string;
  /** The field that `saveAs` and `<id>.text` read. Without one they read the whole output. */
  main?: string;
  /** Only Millrace itself adds one, so no palette or model is offered it. */
  unlisted?: boolean;
  /** What must be installed on the server. */
  program?: 'chromium';
  /** The part that the planner gives this node. */
  role?: 'trigger' | 'loop' | 'message' | 'output' | 'respond';
  /** For a trigger: publishing it opens a channel of this kind. */
  channel?: ChannelKind;
  /** Makes this a carrier: it holds settings for that slot, and never runs. */
  carries?: Slot;
  /** A function says whether the slot is required, given the config as written. */
  slots?: Partial<Record<Slot, 'required' | 'optional' | ((config: JsonObject) => boolean)>>;
  /** Its model is not one for chat, so the workspace's default will not do. */
  needsSpecialModel?: boolean;

  // The rest are given the config as written, with defaults. It may still be invalid.
  ports?(config: JsonObject): string[];
  /** One line for the node's card. */
  essentials?(config: JsonObject): string;
  /** For a trigger: the values that its input must hold, where they are not rows named `variables`. */
  inputs?(config: JsonObject): InputField[];
  /** For a trigger: an input to try it with. */
  sample?(config: JsonObject): unknown;
  check?(config: JsonObject): Finding[];
  /** Whether it keeps the text that it reads from the nodes after it. */
  shields?(config: JsonObject): boolean;
  /** The nodes that its runner may run as steps of its own. */
  inner?(config: JsonObject): InnerNode[];
  /** Whether it makes the store that it names, if there is none. */
  makesStore?(config: JsonObject): boolean;
  /** The workflows that it may call, beside any in a `workflow` field. */
  calls?(config: JsonObject): { field: string; workflows: string[]; others: boolean };
}

/** A node written inside another's config, such as an agent's tool. It sees the same names and carriers. */
export interface InnerNode extends Pick<WorkflowNode, 'id' | 'type' | 'config'> {
  /** The field that holds it, where its problems are shown. */
  field: string;
  /** The object in that field from whose members `config` was put together, if it is not written out as it is. */
  takenFrom?: JsonObject;
}

export interface NodeDefinition<Config extends z.ZodObject<Shape> = z.ZodObject<Shape>> extends NodeSpec<Config> {
  icon: string;
  effect: Effect;
  fields: Field[];
}

export type ConfigOf<Definition extends NodeDefinition> = z.output<Definition['config']>;

/** Node definitions by type. */
export type Catalogue = ReadonlyMap<string, NodeDefinition>;

export function defineNode<Config extends z.ZodObject<Shape>>(spec: NodeSpec<Config>): NodeDefinition<Config> {
  return { icon: ICONS[spec.category], effect: 'pure', ...spec, fields: fieldsOf(spec.config.shape) };
}

export const listedIn = (catalogue: Catalogue) => [...catalogue.values()].filter(({ unlisted }) => !unlisted);

/** The outlets that edges may leave this node by. */
export function portsOf(definition: NodeDefinition, node: WorkflowNode): string[] {
  if (definition.carries) return [];
  const own = definition.ports?.(withDefaults(definition.fields, node.config)) ?? [DEFAULT_PORT];
  return [...new Set(node.onError?.then === 'route' ? [...own, ERROR_PORT] : own)];
}

/** Whether it can stand alone inside another node. */
export function canBeInner({ role, carries, inner, unlisted }: NodeDefinition): boolean {
  return !unlisted && role === undefined && carries === undefined && inner === undefined;
}

export function needsCarrier({ slots, fields }: NodeDefinition, slot: Slot, config: JsonObject): boolean {
  const need = slots?.[slot];
  return typeof need === 'function' ? need(withDefaults(fields, config)) : need === 'required';
}

export function mainValue({ main }: NodeDefinition, output: unknown): unknown {
  const value = main === undefined ? undefined : fieldOf(output, main);
  return value === undefined ? output : value;
}
