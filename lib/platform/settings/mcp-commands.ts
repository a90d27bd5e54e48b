import { z } from 'zod';

/** An MCP server that workspaces may start. */
export type McpCommand = z.output<typeof mcpCommand>;

export const mcpCommandFields = {
  command: z.string().min(1),
  args: z.array(z.string()).default([]),
  /** A workflow gives exactly these. */
  env: z.record(z.string(), z.string()).default({}),
  /** A workflow may give these, with any value. */
  workspaceEnv: z.array(z.string()).default([]),
};

const mcpCommand = z
  .strictObject({
    ...mcpCommandFields,
    /** Added by Millrace, and masked in all that the server says. */
    secretEnv: z.record(z.string(), z.string()).default({}),
  })
  .refine(({ env, workspaceEnv, secretEnv }) => {
    const names = [...Object.keys(env), ...workspaceEnv, ...Object.keys(secretEnv)];
    return new Set(names).size === names.length;
  }, 'a variable is named twice');

export const mcpCommands = z.string().transform((text, context) => {
  let entries: unknown;
  try {
    entries = JSON.parse(text);
  } catch {
    // The parser's message quotes the text.
  }
  const { data, error } = z.array(mcpCommand).safeParse(entries);
  for (const { path, message } of error?.issues ?? []) {
    const [index, ...member] = path;
    if (typeof index !== 'number') context.addIssue('must be a JSON list, such as [{"command": "mcp-server-time"}]');
    else context.addIssue(`has a fault in ${[`entry ${index + 1}`, ...member].join(', ')}: ${message}`);
  }
  return data ?? [];
});
