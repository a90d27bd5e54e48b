// Short ways to write Dify's exports.
import { stringify } from 'yaml';

type Data = Record<string, unknown>;

export const at = (path: string) => path.split('.');
export const named = (paths: Record<string, string>) =>
  Object.entries(paths).map(([variable, path]) => ({ variable, value_selector: at(path) }));

export const MODEL = { provider: 'langgenius/openai/openai', name: 'gpt-4o', completion_params: { temperature: 0.2 } };

export const start = (types: Record<string, string> = {}) => ({
  type: 'start',
  variables: Object.entries(types).map(([variable, type]) => ({ variable, type, required: false })),
});
export const end = (paths: Record<string, string>) => ({ type: 'end', outputs: named(paths) });
export const answer = (answer: string) => ({ type: 'answer', answer });
export const template = (template: string, paths = {}) => ({
  type: 'template-transform',
  template,
  variables: named(paths),
});
export const llm = (messages: string[][], more?: Data) => ({
  type: 'llm',
  model: MODEL,
  prompt_template: messages.map(([role, text]) => ({ role, text })),
  ...more,
});
export const script = (code: string, paths: Record<string, string>, types: Record<string, string>) => ({
  type: 'code',
  code_language: 'javascript',
  code,
  variables: named(paths),
  outputs: Object.fromEntries(Object.entries(types).map(([name, type]) => [name, { type }])),
});

/** An edge is `a>b` or `a:handle>b`. Without any, the nodes stand in a line. Each node's title is its id. */
export function app(
  nodes: Record<string, Data>,
  edges?: string,
  { mode = 'workflow', ...workflow }: Data = {},
): string {
  const ids = Object.keys(nodes);
  const written = edges?.split(' ') ?? ids.slice(1).map((id, index) => `${ids[index]}>${id}`);
  const graph = {
    edges: written.map((edge) => {
      const [, source, sourceHandle = 'source', target] = /^(\w+)(?::([\w-]+))?>(\w+)$/.exec(edge) ?? [];
      return { source, sourceHandle, target };
    }),
    nodes: Object.entries(nodes).map(([id, data]) => ({
      data: { title: id, ...data },
      id,
      type: data.type ? 'custom' : 'custom-note',
    })),
    viewport: { zoom: 1 },
  };
  return stringify(
    { app: { mode, name: 'Mill' }, kind: 'app', version: '0.3.0', workflow: { ...workflow, graph } },
    { aliasDuplicateObjects: false },
  );
}

export const chatflow = (nodes: Record<string, Data>, edges?: string, more?: Data) =>
  app(nodes, edges, { mode: 'advanced-chat', ...more });
