import type { Entry, Graph } from './graph';
import { isRequired } from './inputs';

const CHAT_INPUTS = new Set(['message', 'messages', 'sessionId']);

const entryOfType = ({ entries }: Pick<Graph, 'entries'>, type: string) =>
  entries.find(({ node }) => node.definition.type === type);

/** The trigger that takes a chat message and needs nothing else. */
export function chatEntry(graph: Pick<Graph, 'entries'>): Entry | undefined {
  const entry = entryOfType(graph, 'web-chat') ?? entryOfType(graph, 'start');
  return entry?.inputs.filter(isRequired).every(({ name }) => CHAT_INPUTS.has(name)) ? entry : undefined;
}

/** One that only a schedule or a webhook starts is none. */
export function isToolForPrograms({ file, entries: [first] }: Pick<Graph, 'file' | 'entries'>): boolean {
  return file.activeAsTool !== false && ['start', 'web-chat'].includes(first?.node.definition.type ?? '');
}
