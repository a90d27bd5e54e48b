import { isDeepStrictEqual } from 'node:util';
import { MillraceError } from '@/lib/errors';
import type { McpCommand } from '@/lib/platform/settings';
import type { McpServer } from './types';

export interface HttpTarget {
  /** For messages. It holds nothing secret. */
  name: string;
  url: string;
  bearer: string | undefined;
}

interface ProcessTarget extends Pick<McpCommand, 'command' | 'args' | 'env' | 'secretEnv'> {
  name: string;
}

/** A server that may be reached. Two that are the same are also the same as JSON. */
export type Target = HttpTarget | ProcessTarget;

function httpTarget(url: string, bearer: string | undefined): HttpTarget {
  const parsed = URL.parse(url);
  if (!parsed) throw new MillraceError('INVALID_URL', 'The URL is not a valid one starting with http:// or https://.');
  return { name: `The MCP server at ${parsed.host}`, url: parsed.href, bearer: bearer || undefined };
}

function processTarget(command: string, { args = [], env = {} }: McpServer, allowed: McpCommand[]): ProcessTarget {
  const variables = Object.entries(env).sort(([a], [b]) => (a < b ? -1 : 1));
  const entry = allowed.find((entry) => {
    const fixed = Object.fromEntries(variables.filter(([name]) => !entry.workspaceEnv.includes(name)));
    return entry.command === command && isDeepStrictEqual(entry.args, args) && isDeepStrictEqual(entry.env, fixed);
  });
  if (!entry) {
    throw new MillraceError(
      'COMMAND_NOT_ALLOWED',
      `"${command}" may not be started with these arguments and this environment. All three must match an entry that the operator has put in MILLRACE_MCP_COMMANDS, or allowed this workspace in the console.`,
    );
  }
  const { secretEnv } = entry;
  return { name: `The MCP server "${command}"`, command, args, env: Object.fromEntries(variables), secretEnv };
}

export function targetOf(server: McpServer, allowed: McpCommand[]): Target {
  const { url, bearer, command } = server;
  if (url && !command) return httpTarget(url, bearer);
  if (command && !url) return processTarget(command, server, allowed);
  throw new MillraceError('INVALID_PARAMETER', 'Give the MCP server either a URL or a command.');
}
