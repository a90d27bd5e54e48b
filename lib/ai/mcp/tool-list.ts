import type { Client, RequestOptions, Tool } from '@modelcontextprotocol/client';
import { MillraceError } from '@/lib/errors';
import { checkLimits } from '@/lib/json';
import { formatBytes, LIMITS } from '@/lib/limits';

/** Every page. The SDK's own walk bounds their number but not their size. */
export async function fetchTools(client: Client, name: string, options: RequestOptions): Promise<Tool[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const pages: Tool[][] = [];
  let [bytes, cursor]: [number, string | undefined] = [0, undefined];
  while (pages.length < LIMITS.mcpToolPages) {
    const params: { cursor?: string } = cursor === undefined ? {} : { cursor };
    const { tools, nextCursor } = await client.request({ method: 'tools/list', params }, options);
    bytes += checkLimits(tools).size;
    if (bytes > LIMITS.mcpToolListBytes) break;
    pages.push(tools);
    if (nextCursor === undefined) return pages.flat();
    cursor = nextCursor;
  }
  const limits = `${LIMITS.mcpToolPages} pages or ${formatBytes(LIMITS.mcpToolListBytes)}`;
  throw new MillraceError('RESPONSE_TOO_LARGE', `${name} has a list of tools that is longer than ${limits}.`);
}
