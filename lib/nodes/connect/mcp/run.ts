import { MillraceError } from '@/lib/errors';
import { isObject, type JsonObject } from '@/lib/json';
import { implement } from '../../runner';
import { mcp } from './definition';

function argumentsOf(given: unknown = {}): JsonObject {
  if (isObject(given)) return given;
  throw new MillraceError('INVALID_PARAMETER', '"Arguments" needs names, each with a value.');
}

export const runMcp = implement(mcp, async (config, step) => {
  const { operation, tool, timeoutSeconds } = config;
  const options = { timeoutMs: timeoutSeconds * 1000, signal: step.signal, mask: (text: string) => step.mask(text) };
  if (operation === 'list') return { tools: await step.mcp.listTools(config, options) };

  if (!tool) throw new MillraceError('INVALID_PARAMETER', '"Tool" is empty. Give the name of a tool.');
  const args = argumentsOf(config.arguments);
  step.note({ tool, arguments: args });
  const { text, structured, attachments } = await step.mcp.callTool(config, tool, args, options);
  const files = [];
  for (const { name, mediaType, content } of attachments) files.push(await step.files.save(name, mediaType, content));
  return { text, structured, files };
});
