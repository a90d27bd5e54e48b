import type { JsonObject } from '@/lib/json';

/** A server at a URL, or one that a command starts. */
export interface McpServer {
  url?: string;
  bearer?: string;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
}

export interface McpTool {
  name: string;
  description: string;
  inputSchema: JsonObject;
  /** By the server's own word. */
  readOnly: boolean;
}

export interface McpResult {
  /** The text parts, and a mention of each other part. */
  text: string;
  structured: unknown;
  attachments: { name: string; mediaType: string; content: Uint8Array }[];
}

export interface McpOptions {
  /** For all of it: connecting, every page and the answer. */
  timeoutMs: number;
  /** An abort rejects with the signal's reason. */
  signal: AbortSignal;
  /** Masks secrets in what a server said, before that is cut short for an error. */
  mask(text: string): string;
  /** Asked once the session is ready, before a call leaves. An error that it gives holds the call back. */
  veto?(): Error | undefined;
}

/**
 * One workspace's way to MCP servers. A call is sent at most once, and fails with:
 * - an `UnansweredError`, when the server may have acted on it;
 * - another `MillraceError`, when it never left or the server refused it.
 */
export interface Mcp {
  listTools(server: McpServer, options: McpOptions): Promise<McpTool[]>;
  callTool(server: McpServer, name: string, args: JsonObject, options: McpOptions): Promise<McpResult>;
}

export interface McpPool {
  forWorkspace(workspaceId: string): Mcp;
  /** Ends every session and process. */
  close(): Promise<void>;
}
