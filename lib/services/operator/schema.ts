import { z } from 'zod';
import { PROVIDERS } from '@/lib/ai/endpoint';
import { OFFER_KINDS } from '@/lib/ai/offered';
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

const usd = z.number().min(0).max(1e6);
const typed = z.string().trim();

export const offerName = z.object({
  name: z.string().regex(/^\w[\w.:-]{0,99}$/, 'Use letters, digits and the signs _ . : -'),
});

const offer = z.strictObject({
  kind: z.enum(OFFER_KINDS),
  description: typed.max(200).default(''),
  audience: z.enum(['all', 'granted']).describe('Every workspace, or only those whose grants name it.'),
  provider: z.enum(PROVIDERS),
  baseUrl: typed
    .max(2000)
    .refine((text) => /^https?:\/\/[^?#@]+$/i.test(text) && URL.canParse(text), 'Write an address like https://HOST/v1')
    .optional(),
  model: typed.min(1).max(200).describe("The provider's name for it."),
  price: z.strictObject({ inputUsdPerMillion: usd, outputUsdPerMillion: usd.default(0) }),
  maxTokens: z.int().min(16).default(4096).describe('The longest reply. A workspace may ask for less.'),
});

export const offerInput = offer
  .extend({ apiKey: typed.max(4096).optional().describe('Left out, the stored one is kept. Empty, there is none.') })
  .refine(({ provider, baseUrl }) => provider !== 'generic-url' || baseUrl, {
    path: ['baseUrl'],
    error: 'This provider has no usual address, so give one',
  })
  .refine(({ provider, kind }) => provider !== 'anthropic' || kind === 'chat', {
    path: ['provider'],
    error: 'Anthropic has no embeddings',
  });

export const offerView = offer.extend({ name: z.string(), hasKey: z.boolean() }).meta({ id: 'Offer' });

export type OfferInput = z.output<typeof offerInput>;
export type OfferView = z.output<typeof offerView>;
