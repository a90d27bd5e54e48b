import { catalogue } from '@/lib/nodes/catalogue';
import { describeCatalogue } from './catalogue-text';

/** Names only. No value of a credential or a variable is ever read for the prompt. */
export interface Resources {
  credential: string[];
  variable: string[];
  workflow: { id: string; name: string }[];
}

/** Of each kind, so that a large workspace does not crowd the catalogue out of a small model's context. */
const MOST_NAMED = 40;

export const EXAMPLE = {
  name: 'Summarise a page',
  description: 'Fetches a page and sums it up if it is long.',
  nodes: [
    { id: 'begin', type: 'start', config: { variables: [{ name: 'url', type: 'text' }] } },
    { id: 'page', type: 'http', config: { url: '{{ begin.url }}' } },
    { id: 'is_long', type: 'condition', config: { when: 'page.text.length > 500' } },
    { id: 'summary', type: 'ai-prompt', config: { prompt: 'Sum this up: {{ page.text }}' } },
    { id: 'answer', type: 'message', config: { text: '{{ summary.reply }}' } },
    { id: 'as_is', type: 'message', config: { text: '{{ page.text }}' } },
  ],
  edges: [
    { from: 'begin', to: 'page' },
    { from: 'page', to: 'is_long' },
    { from: 'is_long', to: 'summary', port: 'true' },
    { from: 'is_long', to: 'as_is', port: 'false' },
    { from: 'summary', to: 'answer' },
  ],
};

const TASK = `You design workflows for Millrace. Answer with one JSON object and nothing else, like this:
${JSON.stringify(EXAMPLE)}`;

export const RULES = `Rules:
- Use as few nodes as do the job. There is one start node, with the id "begin", and edges lead from it to every step.
- An id is letters, digits and _. Use only the node types and config fields listed below.
- An edge from a node that lists ports names one as "port". Other edges have no port. Edges form no cycle.
- Write no ai-model node: a model is wired into each node that needs one. Another carrier joins its node by an edge with "slot".
- Any text in a config may hold {{ expression }}, a subset of JavaScript. It reads $json (the node's input), begin.NAME (a start variable), and ID.FIELD for a node that comes before it. ID.text is that node's main value (*) as text. A bare expression has no braces.
- A node inside a for-each has "parent": that node's id, and reads loop.item and loop.index. No edge crosses the border: the inner nodes with no incoming edge start each pass.
- A message node gives the answer as text, and an output node as data.
- Never write a key or a password. Write \${credential.NAME} with a listed credential, or else leave it out. \${variable.NAME} reads a listed variable.`;

const FOR_AGENT =
  'This flow answers a chat. Its start node has exactly one variable, "message", of type text, and each branch ends in a message node.';

export function instructions({ credential, variable, workflow }: Resources, forAgent: boolean): string {
  const listed = (names: string[]) => names.slice(0, MOST_NAMED).join(', ') || 'none';
  return [
    TASK,
    RULES,
    `Node types (? is optional, = gives the default):\n${describeCatalogue(catalogue)}`,
    `Credentials: ${listed(credential)}\nVariables: ${listed(variable)}`,
    `Workflows to call: ${listed(workflow.map(({ id, name }) => `${id} (${name})`))}`,
    ...(forAgent ? [FOR_AGENT] : []),
  ].join('\n\n');
}

export function repairRequest(faults: string[]): string {
  return `That fails these checks:\n${faults.map((fault) => `- ${fault}`).join('\n')}\nAnswer with the whole JSON object again, corrected.`;
}
