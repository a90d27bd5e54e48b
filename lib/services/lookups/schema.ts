import { z } from 'zod';

export const priceView = z.object({
  price: z
    .object({ inputUsdPerMillion: z.number(), outputUsdPerMillion: z.number() })
    .nullable()
    .describe('From the built-in table. Null when that has no price by the token for this model.'),
});

export const serverInput = z.strictObject({
  server: z
    .record(z.string(), z.unknown())
    .describe('`url` and `bearer`, or `command`, `args` and `env`, as they are written in an MCP tool node.'),
});

export const serverTool = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: z.record(z.string(), z.unknown()),
  readOnly: z.boolean().describe("By the server's own word."),
});

export type PriceView = z.infer<typeof priceView>;
export type ServerTool = z.infer<typeof serverTool>;
