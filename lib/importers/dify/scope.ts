import { SHORTEST_REPEATED } from '@/lib/graph/secrets/scrubber';
import { isSecretName } from '@/lib/graph/secrets/text';
import { asText } from '@/lib/json';

import { isRandomKey } from '../random-keys';
import { member, type Translation, Untranslatable } from '../translation';
import type { DifyWorkflow } from './document';
import { readingsIn, type Vertex } from './graph';
import { constant, emptyOf, typed, type Value } from './values';

export const SESSION = '(begin.sessionId ?? sys.runId)';
const PATH = /^\w+(?:\.\w+)*$/;

interface Given {
  vertex: Vertex;
  id: string;
  /** Undefined for an output that has no counterpart. */
  output(name: string): Value | undefined;
}

/** What the nodes of one app can read. */
export class Scope {
  readonly conversation: Map<string, { type: string; initial: unknown }>;
  /** Stored values belong to the whole workspace, so each import keeps its own apart. */
  readonly keyPrefix = `chat-${crypto.randomUUID().slice(0, 8)}`;
  readonly takesFiles: boolean;
  /** Each `node.output` that some node reads. */
  readonly readings: Set<string>;
  /** The nodes so far that are Answers, and that have the conversation's own memory. */
  answers = 0n;
  remembering = 0n;
  private readonly settings = new Map<string, Value>();
  private readonly secretNames = new Map<string, string>();
  private readonly given = new Map<string, Given>();
  private readonly loops = new Map<string, string>();

  constructor(
    readonly made: Translation,
    readonly workflow: DifyWorkflow,
    readonly isChat: boolean,
  ) {
    const { features, graph, conversation_variables } = workflow;
    this.takesFiles = Boolean(features.file_upload.enabled ?? features.file_upload.image.enabled);
    this.readings = readingsIn(graph.nodes);
    this.conversation = new Map(
      conversation_variables.map(({ name, value_type: type, value }) => [
        name,
        { type, initial: value ?? emptyOf(type) },
      ]),
    );
    for (const { name, value } of conversation_variables) {
      if (typeof value === 'string' && isRandomKey(name, value)) made.store(name, value);
    }
  }

  /** Secrets become credentials, and other environment variables a Set after the trigger. Gives the last node's id. */
  addEnvironment(): string {
    const { made, settings } = this;
    const id = made.id('env');
    const values: [string, unknown][] = [];
    const inProse = readingsIn(this.workflow.graph.nodes.filter(({ data }) => data.type !== 'http-request'));
    for (const { name, value_type: type, value } of this.workflow.environment_variables) {
      const isOnlySent = !inProse.has(`env.${name}`) && /^(?!https?:)\S{8,}$/.test(asText(value ?? ''));
      const isSecret = type === 'secret' || (type === 'string' && isSecretName(name, isOnlySent ? 'request' : 'prose'));
      settings.set(name, isSecret ? this.secret(name, value) : typed(type, id + member(name)));
      if (!isSecret) values.push([name, constant(value)]);
    }
    if (values.length === 0) return 'begin';
    made.add({ id, label: 'Environment variables', type: 'set', config: { values: Object.fromEntries(values) } });
    made.link('begin', id);
    return id;
  }

  private secret(name: string, value: unknown): Value {
    const { made } = this;
    const written = asText(value ?? '').trim();
    if (written.length >= SHORTEST_REPEATED) this.secretNames.set(written, name);
    if (written) return typed('secret', made.secret(name, asText(value)));
    const credential = made.credential(name);
    made.remark(undefined, `The file leaves out the secret ${name}. Add it to Credentials as ${credential}.`);
    return typed('secret', `\${credential.${credential}}`);
  }

  /** The text with each secret's variable in place of its value. Once the text is encoded, no search would find that. */
  unpasted(text: string): string {
    return [...this.secretNames].reduce(
      (rest, [value, name]) => rest.replaceAll(value, () => `{{#env.${name}#}}`),
      text,
    );
  }

  declare(vertex: Vertex, id: string, output: Given['output']): void {
    this.given.set(vertex.id, { vertex, id, output });
  }

  /** From here on, the nodes of this iteration can read its item. */
  enter({ id }: Vertex, itemType: string): void {
    this.loops.set(id, itemType);
  }

  gives(owner: string, name: string): boolean {
    const given = this.given.get(owner);
    return given?.vertex.data.advanced_settings !== undefined && given.output(name) !== undefined;
  }

  private system(name: string): Value {
    if (name === 'query' && this.isChat) return typed('string', 'begin.message');
    if (name === 'files') return typed('array[file]', '[sys.attachment].filter(Boolean)');
    if (name === 'conversation_id') return typed('string', SESSION);
    if (name === 'workflow_run_id') return typed('string', 'sys.runId');
    if (name !== 'user_id') throw new Untranslatable(`It reads sys.${name}, which has no counterpart here.`);
    this.made.remark(
      undefined,
      "sys.user_id is a signed-in visitor's sub, or else the id of the conversation or the run.",
    );
    return typed('string', `(state.user_context.sub ?? ${SESSION})`);
  }

  find(owner: string, name: string, reader: Vertex): Value | undefined {
    // Older files read the system's variables as outputs of Start.
    if (owner === 'sys' || name.startsWith('sys.')) return this.system(name.replace(/^sys\./, ''));
    if (owner === 'env') return this.settings.get(name);
    const item = this.loops.get(owner);
    if (item && owner === reader.parentId) {
      if (name === 'index') return typed('number', 'loop.index');
      return name === 'item' ? { ...typed(item, 'loop.item'), mayLack: item === 'any' } : undefined;
    }
    const given = this.given.get(owner);
    if (!given || !(reader.before & given.vertex.bit)) return undefined;
    const { vertex, id, output } = given;
    const value = output(name);
    if (!value) throw new Untranslatable(`It reads the ${name} of "${id}", which has no counterpart here.`);
    if (reader.surely & vertex.bit || value.source.startsWith(`${id}.error.`)) return value;
    // A node that did not run, or failed, gives nothing. Its `text` would be that of its error.
    const isPlain = PATH.test(value.source) && !(vertex.data.error_strategy && value.source === `${id}.text`);
    return {
      ...value,
      mayLack: true,
      source: isPlain ? value.source : `(${id} && !${id}.error ? ${value.source} : undefined)`,
    };
  }
}
