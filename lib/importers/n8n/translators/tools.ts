import { asText, isObject, type JsonObject } from '@/lib/json';
import { member, Untranslatable } from '../../translation';
import type { SourceNode } from '../document';
import type { Step } from '../step';
import { fixed, lacks, objectAt, piecesOf, rowsAt, Values } from '../values';
import { checkStandalone } from './code';
import { olderFields } from './data';
import { calledWorkflow } from './flow';
import { credentialOf, METHODS_WITH_BODY, requestOf, urlOf } from './http';
import { schemaOf } from './schemas';

/** One tool while it is translated. Inside it, `$json` is what the model gave. */
class Tool {
  readonly read: Values;
  private readonly properties = new Map<string, JsonObject>();
  private readonly required = new Set<string>();

  constructor(
    readonly step: Step,
    readonly node: SourceNode,
  ) {
    this.read = new Values({ ...step.meanings, argument: this.argument });
  }

  argument = (key: string, description: unknown, type: unknown, fallback: unknown): string => {
    const known = /^(string|number|boolean)$/.test(String(type ?? 'string'));
    this.properties.set(key, {
      ...(known && { type: type ?? 'string' }),
      ...(Boolean(description) && { description: asText(description) }),
    });
    if (fallback === undefined) this.required.add(key);
    return fallback === undefined ? `$json${member(key)}` : `($json${member(key)} ?? ${JSON.stringify(fallback)})`;
  };

  get parameters(): JsonObject {
    return { type: 'object', properties: Object.fromEntries(this.properties), required: [...this.required] };
  }

  /** What a tool of code or of an older workflow node reads as `query`. */
  query(isRequired: boolean): { parameters: JsonObject; source: string } {
    if (this.node.parameters.specifyInputSchema)
      return { parameters: schemaOf(this.node.parameters, isRequired), source: '$json' };
    const source = this.argument('input', undefined, 'string', undefined);
    return { parameters: this.parameters, source };
  }
}

function olderRequest(tool: Tool): JsonObject {
  const given = tool.node.parameters;
  const definitions = new Map(rowsAt(given.placeholderDefinitions, 'values').map((row) => [fixed(row.name, ''), row]));
  const asked = new Map<string, string>();
  const ask = (name: string, isOptional = false) => {
    const { description, type } = definitions.get(name) ?? {};
    asked.set(
      name,
      tool.argument(name, description, type === 'not specified' ? undefined : type, isOptional ? '' : undefined),
    );
    return `{{ $fromAI(${JSON.stringify(name)}) }}`;
  };
  const read = new Values({ ...tool.step.meanings, argument: (name) => asked.get(name) ?? 'undefined' });
  // Its own way to ask the model is {name}.
  const filled = (raw: unknown) =>
    `=${piecesOf(raw)
      .map((piece, index) => (index % 2 ? `{{${piece}}}` : piece.replace(/\{([\w-]+)\}/g, (_, name) => ask(name))))
      .join('')}`;
  const pairs = (part: string) => {
    if (!given[`send${part}`]) return [];
    if (fixed(given[`specify${part}`], 'keypair') !== 'keypair')
      throw lacks('this way to give the parameters of a tool');
    return rowsAt(given[`parameters${part}`], 'values').map(({ name, valueProvider, value }): [string, string] => {
      const provider = fixed(valueProvider, 'modelRequired');
      if (provider === 'modelOptional')
        tool.step.remark(`Where the model leaves out "${fixed(name, '')}", it is sent empty.`);
      return [
        fixed(name, ''),
        provider === 'fieldValue' ? filled(value) : `=${ask(fixed(name, ''), provider === 'modelOptional')}`,
      ];
    });
  };
  const method = fixed(given.method, 'GET');
  const [headers, credential] = [pairs('Headers'), credentialOf(tool.step, tool.node)];
  if (given.sendBody && !METHODS_WITH_BODY.includes(method)) throw lacks(`a body with ${method}`);
  return {
    method,
    url: urlOf(tool.step, read, filled(given.url), pairs('Query')),
    ...(credential && { credential }),
    ...(headers.length > 0 && {
      headers: Object.fromEntries(headers.map(([name, value]) => [name, read.text(value)])),
    }),
    ...(given.sendBody === true && {
      body: given.specifyBody === 'json' ? read.json(filled(given.jsonBody)) : read.fields(pairs('Body')),
    }),
  };
}

function request(tool: Tool): JsonObject {
  if (tool.node.parameters.optimizeResponse) throw lacks('"Optimize Response"');
  const config =
    tool.node.kind === 'lc.toolHttpRequest' ? olderRequest(tool) : requestOf(tool.step, tool.node, tool.read);
  return { type: 'node', nodeType: 'http', config, parameters: tool.parameters };
}

function workflow(tool: Tool): JsonObject {
  const { source, workflowId, workflowInputs, fields } = tool.node.parameters;
  if (fixed(source, 'database') !== 'database') throw lacks('a workflow that is written into a node');
  const mapped = Object.entries(objectAt(workflowInputs, 'value'));
  const query = mapped.length === 0 && tool.query(false);
  const input = {
    ...(query && { query: `{{ ${query.source} }}` }),
    ...tool.read.fields([
      ...mapped,
      ...olderFields(fields).map(({ name, value }): [string, unknown] => [fixed(name, ''), value]),
    ]),
  };
  tool.step.remark(
    `Import and publish the workflow that the tool "${tool.node.name}" calls, and choose it there. The model hears its whole result.`,
  );
  const config = { workflow: calledWorkflow(workflowId), input };
  return { type: 'node', nodeType: 'call-workflow', config, parameters: query ? query.parameters : tool.parameters };
}

function script(tool: Tool): JsonObject {
  const { language, jsCode } = tool.node.parameters;
  if (fixed(language, 'javaScript') !== 'javaScript') throw lacks('Python');
  checkStandalone(String(jsCode ?? ''));
  const { parameters, source } = tool.query(tool.node.typeVersion >= 1.3);
  return { type: 'function', parameters, code: `const query = ${source};\n{\n${jsCode ?? ''}\n}` };
}

const TOOLS = new Map([
  ['lc.toolHttpRequest', request],
  ['httpRequestTool', request],
  ['lc.toolWorkflow', workflow],
  ['lc.toolCode', script],
]);

export function toolOf(step: Step, node: SourceNode, taken: Set<string>): JsonObject {
  const translate = TOOLS.get(node.kind);
  if (!translate) throw lacks(`the tool "${node.kind}"`);
  const { name: given, description, toolDescription } = node.parameters;
  const stem =
    fixed(given, node.name)
      .replace(/[^\w-]+/g, '_')
      .slice(0, 60) || 'tool';
  const name = taken.has(stem) ? `${stem}_${taken.size}` : stem;
  const tool = {
    name,
    description: step.read.text(toolDescription ?? description),
    ...translate(new Tool(step, node)),
  } as JsonObject;
  if (!isObject(tool.parameters) || tool.parameters.type !== 'object')
    throw new Untranslatable('The schema of its input is not that of an object.');
  taken.add(name);
  return tool;
}
