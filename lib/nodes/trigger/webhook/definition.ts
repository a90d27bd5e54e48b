import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { fileReference } from '@/lib/graph/file-reference';
import { defineNode } from '@/lib/graph/node';
import type { JsonObject } from '@/lib/json';
import { delivered, FIXED } from '../delivered';

export const WEBHOOK_METHODS = ['POST', 'PUT', 'PATCH', 'GET', 'DELETE'] as const;

export const PROOFS = {
  secret: 'Generated secret',
  github: 'GitHub signature',
  stripe: 'Stripe signature',
  slack: 'Slack signature',
  standard: 'Standard Webhooks signature',
  hmac: 'HMAC of the body',
  none: 'None: the address is enough',
};

/** These senders make the signing secret themselves. */
const ISSUERS: unknown[] = ['stripe', 'slack', 'standard'];
const isHmac = ({ proof }: JsonObject) => proof === 'hmac';

export const webhook = defineNode({
  type: 'webhook',
  title: 'Webhook',
  summary: 'Starts a run for each HTTP request to an address of its own.',
  synonyms: 'trigger hook callback http in',
  category: 'trigger',
  icon: 'webhook',
  role: 'trigger',
  channel: 'webhook',
  config: z.object({
    method: field.choice('Method', WEBHOOK_METHODS, FIXED).default('POST'),
    proof: field
      .choice('Proof of the sender', ['secret', 'github', 'stripe', 'slack', 'standard', 'hmac', 'none'], {
        ...FIXED,
        titles: PROOFS,
      })
      .default('secret'),
    credential: field
      .credential('Signing secret', ['secret'], {
        help: 'Stripe, Slack and Standard Webhooks give you one. GitHub and HMAC can use the generated secret instead.',
        appliesWhen: ({ proof }) => proof !== 'secret' && proof !== 'none',
      })
      .optional(),
    header: field
      .text('Signature header', { ...FIXED, help: 'It holds the HMAC in hex or base64.', appliesWhen: isHmac })
      .default('X-Signature'),
    algorithm: field.choice('Hash', ['sha256', 'sha512', 'sha1'], { ...FIXED, appliesWhen: isHmac }).default('sha256'),
    uniqueBy: field
      .text('One run for each', {
        ...FIXED,
        advanced: true,
        placeholder: 'body.order.id',
        help: "A path into body, headers or query. Without it, the sender's own delivery id or Idempotency-Key counts.",
      })
      .optional(),
    unmasked: field
      .list('Leave unmasked', {
        ...FIXED,
        advanced: true,
        help: 'Headers and query parameters that are named like credentials, and that the workflow must read.',
      })
      .default([]),
  }),
  output: delivered({
    body: z.unknown(),
    headers: z.record(z.string(), z.string()),
    query: z.record(z.string(), z.unknown()),
    raw: z.union([z.string(), fileReference]),
    attachment: fileReference.nullable(),
  }),
  main: 'body',
  essentials: ({ method, proof }) => `${method} · ${PROOFS[proof as keyof typeof PROOFS] ?? ''}`,
  check({ proof, credential, uniqueBy }) {
    if (ISSUERS.includes(proof) && !credential) {
      const message = 'Choose the credential that holds the signing secret which the sender gave you.';
      return [{ code: 'MISSING_PARAMETER', field: 'credential', message }];
    }
    if (uniqueBy === undefined || /^(body|headers|query)(\.[^.\s]+)+$/.test(String(uniqueBy))) return [];
    return [
      { code: 'INVALID_PARAMETER', field: 'uniqueBy', message: 'Write a path such as body.id or headers.x-event-id.' },
    ];
  },
  sample: () => ({
    body: { example: 'value' },
    headers: { 'content-type': 'application/json' },
    query: {},
    raw: '{"example":"value"}',
    attachment: null,
  }),
});
