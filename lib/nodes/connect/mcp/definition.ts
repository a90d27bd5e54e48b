import { z } from 'zod';
import { isTemplate } from '@/lib/expression';
import { field } from '@/lib/graph/fields';
import { fileReference } from '@/lib/graph/file-reference';
import { defineNode } from '@/lib/graph/node';
import type { Finding } from '@/lib/graph/problems';
import { isObject, type JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';

const isCall = ({ operation }: JsonObject) => String(operation).toLowerCase() !== 'list';

/** Which server to reach: one at a URL, or one that a command starts. */
const mcpServerFields = {
  url: field
    .text('Server URL', { secret: true, place: () => 'url', placeholder: 'https://mcp.example.com/mcp' })
    .optional(),
  bearer: field.secret('Bearer token').optional(),
  command: field
    .text('Command', { advanced: true, help: 'Starts a server, in place of a URL. The operator must have allowed it.' })
    .optional(),
  args: field.list('Command arguments', { advanced: true }).optional(),
  env: field.pairs('Environment', { secret: true, advanced: true }).optional(),
};

const isLiteral = (value: unknown) => !!value && !isTemplate(String(value));

function checkServer({ url, bearer, command, args, env }: JsonObject): Finding[] {
  const findings: Finding[] = [];
  const hasCommandParts = (Array.isArray(args) && args.length > 0) || (isObject(env) && Object.keys(env).length > 0);
  if (!url && !command) {
    findings.push({ code: 'MISSING_PARAMETER', field: 'url', message: 'Fill in "Server URL" or "Command".' });
  } else if ((url || bearer) && (command || hasCommandParts)) {
    const message = 'Give either a URL with its bearer token, or a command with its arguments and environment.';
    findings.push({ code: 'INVALID_PARAMETER', field: url ? 'command' : 'bearer', message });
  }
  if (isLiteral(bearer)) {
    const message =
      'The bearer token is written in the workflow, where anyone who opens it can read it. Move it to Credentials.';
    findings.push({ code: 'LITERAL_SECRET', field: 'bearer', message, blocking: false });
  }
  return findings;
}

export const mcp = defineNode({
  type: 'mcp',
  title: 'MCP tool',
  summary: 'Calls a tool of an MCP server, or lists its tools.',
  category: 'connect',
  icon: 'plug',
  effect: 'write',
  config: z.object({
    ...mcpServerFields,
    operation: field
      .choice('Operation', ['call', 'list'], { literal: true, titles: { call: 'Call a tool', list: 'List the tools' } })
      .default('call'),
    tool: field.serverTool('Tool', { appliesWhen: isCall }).optional(),
    arguments: field.values('Arguments', { appliesWhen: isCall }).optional(),
    readOnly: field
      .toggle('Only reads', { appliesWhen: isCall, help: 'Lets the call be repeated if its answer is lost.' })
      .default(false),
    timeoutSeconds: field
      .number('Time limit', { min: 0.001, max: LIMITS.outboundSeconds, unit: 'seconds', advanced: true })
      .default(60),
  }),
  effectOf: ({ operation, readOnly }) => (operation === 'list' || readOnly ? 'read' : 'write'),
  // A call gives the first three, and a list the last.
  output: z.object({
    text: z.string(),
    structured: z.unknown(),
    files: z.array(fileReference),
    tools: z.array(
      z.object({ name: z.string(), description: z.string(), inputSchema: z.unknown(), readOnly: z.boolean() }),
    ),
  }),
  main: 'text',
  essentials: (config) => (isCall(config) ? String(config.tool ?? '') : 'List the tools'),
  check: (config) => {
    const findings = checkServer(config);
    if (isCall(config) && !config.tool) {
      findings.push({ code: 'MISSING_PARAMETER', field: 'tool', message: 'Fill in "Tool".' });
    }
    return findings;
  },
});
