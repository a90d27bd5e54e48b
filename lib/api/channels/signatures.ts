import { createHmac } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { MillraceError } from '@/lib/errors';
import type { ConfigOf } from '@/lib/graph/node';
import type { webhook } from '@/lib/nodes/trigger/webhook/definition';
import { isSameToken } from '@/lib/platform/crypto';

export type WebhookConfig = ConfigOf<typeof webhook>;

interface Signed {
  headers: IncomingHttpHeaders;
  /** The body as it was sent. */
  bytes: Buffer;
  key: string;
  config: WebhookConfig;
}

/** An older request may be a recording. */
const TOLERANCE_SECONDS = 300;

const refused = (message: string) => new MillraceError('UNAUTHORIZED', message);

const hmac = (key: string | Buffer, prefix: string, bytes: Buffer, algorithm = 'sha256') =>
  createHmac(algorithm, key).update(prefix).update(bytes).digest();

function header({ headers }: Signed, name: string): string {
  const value = headers[name.toLowerCase()];
  if (typeof value !== 'string') throw refused(`The header ${name} is missing.`);
  return value;
}

function demand(given: string[], wanted: string[], seconds?: string): void {
  if (!given.some((signature) => wanted.some((other) => isSameToken(signature, other)))) {
    throw refused('The signature does not match. Check that both sides have the same secret.');
  }
  if (seconds !== undefined && !(Math.abs(Date.now() / 1000 - Number(seconds)) <= TOLERANCE_SECONDS)) {
    throw refused(
      `The signature's time is more than ${TOLERANCE_SECONDS / 60} minutes from now. Check the sender's clock.`,
    );
  }
}

/** Each fails with UNAUTHORIZED unless the request is signed with the key, as that sender signs. */
export const VERIFIERS: Partial<Record<WebhookConfig['proof'], (request: Signed) => void>> = {
  github(request) {
    demand(
      [header(request, 'X-Hub-Signature-256')],
      [`sha256=${hmac(request.key, '', request.bytes).toString('hex')}`],
    );
  },

  stripe(request) {
    const parts = header(request, 'Stripe-Signature').split(',');
    const seconds = parts.find((part) => part.startsWith('t='))?.slice(2) ?? '';
    demand(parts, [`v1=${hmac(request.key, `${seconds}.`, request.bytes).toString('hex')}`], seconds);
  },

  slack(request) {
    const seconds = header(request, 'X-Slack-Request-Timestamp');
    const wanted = hmac(request.key, `v0:${seconds}:`, request.bytes).toString('hex');
    demand([header(request, 'X-Slack-Signature')], [`v0=${wanted}`], seconds);
  },

  standard(request) {
    // Svix sends the same under its own name.
    const family = request.headers['svix-id'] && !request.headers['webhook-id'] ? 'Svix' : 'Webhook';
    const [id, seconds] = [header(request, `${family}-Id`), header(request, `${family}-Timestamp`)];
    const key = Buffer.from(request.key.replace(/^whsec_/, ''), 'base64');
    if (key.length === 0)
      throw new MillraceError('INVALID_PARAMETER', 'The signing secret is not of the form whsec_BASE64.');
    const wanted = hmac(key, `${id}.${seconds}.`, request.bytes).toString('base64');
    demand(header(request, `${family}-Signature`).split(' '), [`v1,${wanted}`], seconds);
  },

  hmac(request) {
    const { header: name, algorithm } = request.config;
    const given = header(request, name).replace(`${algorithm}=`, '');
    const wanted = hmac(request.key, '', request.bytes, algorithm);
    const hex = wanted.toString('hex');
    demand([given], [hex, hex.toUpperCase(), wanted.toString('base64')]);
  },
};
