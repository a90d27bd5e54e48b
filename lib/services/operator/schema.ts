import { z } from 'zod';
import { PROVIDERS } from '@/lib/ai/endpoint';
import { OFFER_KINDS } from '@/lib/ai/offered';
import { LIMITS } from '@/lib/limits';
import { mcpCommandFields, parseAllowedHost } from '@/lib/platform/settings';
import { SMTP_SECURITIES } from '@/lib/platform/smtp-server';
import { usageView } from '../usage/schema';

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

export const suspensionInput = z.strictObject({
  reason: typed.max(500).default('').describe('Its members read this.'),
});

export const workspaceSummary = z
  .object({
    id: z.string(),
    name: z.string(),
    createdAt: z.iso.datetime(),
    owner: z.string().nullable().describe("An owner's e-mail address."),
    members: z.int(),
    suspension: z.string().nullable().describe('The reason. Null unless it is suspended.'),
    usage: usageView,
  })
  .meta({ id: 'WorkspaceSummary' });

export const workspaceDetail = workspaceSummary.extend({
  people: z.array(z.object({ name: z.string(), email: z.string(), role: z.string() })),
  grants,
  everyones: z
    .object({ hosts: z.array(z.string()), mcpCommands: z.array(z.string()) })
    .describe('What the settings allow every workspace.'),
});

const mailServer = z.strictObject({
  host: typed.regex(/^([\w.-]{1,253}|[\da-f:]+)$/i, 'Write the host alone, with no port or smtp://'),
  port: z.int().min(1).max(65_535),
  security: z.enum(SMTP_SECURITIES),
  user: typed.max(500).optional(),
  from: typed
    .max(300)
    .regex(/^([^<>\r\n]*<[^\s<>@]+@[^\s<>@]+>|[^\s<>@]+@[^\s<>@]+)$/, 'Write an address, or Name <address>'),
});

export const mailServerInput = mailServer.extend({
  password: z.string().max(4096).optional().describe('Left out, the stored one is kept.'),
});

export const mailView = z.object({
  server: mailServer.extend({ hasPassword: z.boolean() }).nullable(),
  fromSettings: z.boolean().describe('MILLRACE_SMTP_URL names it, so the console cannot change it.'),
  linksLeadTo: z.string(),
  waiting: z.int(),
  failures: z.array(
    z.object({
      id: z.string(),
      to: z.string(),
      attempts: z.int(),
      error: z.string(),
      retryAt: z.iso.datetime().nullable().describe('Null once it is given up.'),
    }),
  ),
});

export const healthView = z.object({
  checks: z.array(z.object({ name: z.string(), status: z.enum(['ok', 'warning', 'failing']), detail: z.string() })),
});

export type WorkspaceSummary = z.output<typeof workspaceSummary>;
export type WorkspaceDetail = z.output<typeof workspaceDetail>;
export type MailServerInput = z.output<typeof mailServerInput>;
export type MailView = z.output<typeof mailView>;
export type HealthView = z.output<typeof healthView>;
