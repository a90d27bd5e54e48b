import { z } from 'zod';
import { LIMITS } from '@/lib/limits';
import { mcpCommandFields, parseAllowedHost } from '@/lib/platform/settings';

const host = z.string().trim().toLowerCase().max(260).refine(parseAllowedHost, 'Write a host, or host:port');
const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).max(LIMITS.grants).default([]);

export const grants = z
  .strictObject({
    hosts: listOf(host).describe('Private hosts that it may reach, as `host` or `host:port`.'),
    mcpCommands: listOf(z.strictObject(mcpCommandFields)).describe('MCP servers that it may start.'),
    models: listOf(z.string()).describe('Offered models that it may use although they are not for all.'),
  })
  .meta({ id: 'Grants' });

export type Grants = z.output<typeof grants>;
