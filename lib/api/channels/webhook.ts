import type { IncomingMessage, ServerResponse } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { MillraceError } from '@/lib/errors';
import { asText, fieldOf } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { WEBHOOK_METHODS, webhook } from '@/lib/nodes/trigger/webhook/definition';
import { isSameToken } from '@/lib/platform/crypto';
import { Secrets } from '@/lib/platform/secrets';
import type { Admission, Delivery } from '@/lib/runtime/triggers/admission';
import { failureRunOf } from '@/lib/runtime/triggers/failure-run';
import type { OpenChannel } from '@/lib/services/channels';
import { sendJson } from '../answer';
import { readHeld } from '../body';
import { allowReading } from '../cross-site';
import { channelRoute, type Dependencies } from '../route';
import { byName } from './form-data';
import { awaitResponse, respondersOf, sendResponse } from './response';
import { VERIFIERS, type WebhookConfig } from './signatures';
import { contentOf, isText, masked } from './webhook-request';

type Webhook = OpenChannel<WebhookConfig>;

/** Where each sender puts the id that it keeps when it sends an event again. */
const DELIVERY_IDS: Partial<Record<WebhookConfig['proof'], string[]>> = {
  github: ['headers.x-github-delivery'],
  stripe: ['body.id'],
  slack: ['body.event_id', 'headers.x-slack-signature'],
  standard: ['headers.webhook-id', 'headers.svix-id'],
};

const RUN_FAILED = { error: { code: 'RUN_FAILED', message: 'The workflow stopped before it could answer.' } };

/** Slack tries an address with this before it sends any event there. */
interface Challenge {
  challenge: unknown;
}

function keyOf({ uniqueBy, proof }: WebhookConfig, request: unknown): string | undefined {
  for (const path of [...(uniqueBy ? [uniqueBy] : []), ...(DELIVERY_IDS[proof] ?? []), 'headers.idempotency-key']) {
    const names = (path.startsWith('headers.') ? path.toLowerCase() : path).split('.');
    const value = names.reduce(
      (held, name) => (Array.isArray(held) ? held[Number(name)] : fieldOf(held, name)),
      request,
    );
    if (value === undefined || value === null || value === '') continue;
    // Two ids that JSON has rounded to one number must not count as one delivery.
    if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return `${path} ${asText(value)}`;
  }
}

function checkSecret({ secret }: Webhook, { headers }: IncomingMessage, query: URLSearchParams): void {
  const offered = [headers['x-millrace-secret'], headers.authorization?.replace(/^Bearer +/i, ''), query.get('secret')];
  if (offered.some((given) => typeof given === 'string' && isSameToken(given, secret))) return;
  const message = 'The secret is missing or wrong. Send it as "Authorization: Bearer SECRET", or as ?secret=.';
  throw new MillraceError('UNAUTHORIZED', message);
}

async function signingKey({ workspace, config, secret }: Webhook): Promise<string> {
  if (!config.credential) return secret;
  const credentials = workspace.vault.usedBy({ outbound: workspace.outbound, secrets: new Secrets() });
  return (await credentials.values(config.credential, 'secret')).value;
}

async function readDelivery(
  channel: Webhook,
  { incoming, outgoing }: HttpBindings,
  admission: Admission,
): Promise<Delivery | Challenge> {
  const { config, secret, workspace } = channel;
  const { headers, method, url = '' } = incoming;
  if (method !== config.method)
    throw new MillraceError('WRONG_METHOD', `This webhook takes ${config.method}, not ${method}.`);
  const search = new URLSearchParams(url.includes('?') ? url.slice(url.indexOf('?')) : '');
  if (config.proof === 'secret') checkSecret(channel, incoming, search);

  const maxBytes = isText(headers) ? LIMITS.deliveryBytes : LIMITS.deliveryWithFilesBytes;
  const bytes = await readHeld({ incoming, outgoing }, maxBytes, workspace.id);
  VERIFIERS[config.proof]?.({ headers, bytes, key: await signingKey(channel), config });

  if (config.proof === 'none' && bytes.length > 0 && !isText(headers))
    await admission.countFiles(channel, bytes.length);

  const content = await contentOf(workspace, headers, bytes);
  const { body } = content;
  if (config.proof === 'slack' && fieldOf(body, 'type') === 'url_verification')
    return { challenge: fieldOf(body, 'challenge') };
  const query = byName(search);
  return {
    input: {
      ...content,
      headers: masked(headers, secret, config.unmasked),
      query: masked(query, secret, config.unmasked),
    },
    key: keyOf(config, { body, headers, query }),
    summary: `${method}, ${bytes.length} bytes`,
    awaited: respondersOf(channel).size > 0,
    failureRun: failureRunOf(headers),
  };
}

async function receive(
  { runtime }: Dependencies,
  publicId: string,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
) {
  const { admission } = runtime;
  allowReading(outgoing);
  const channel = await admission.open(publicId, webhook);
  let challenge: Challenge | undefined;
  const run = await admission.admit(channel, async () => {
    const delivery = await readDelivery(channel, { incoming, outgoing }, admission);
    if ('input' in delivery) return delivery;
    challenge = delivery;
  });
  if (!run) return sendJson(outgoing, 200, challenge);

  if (respondersOf(channel).size === 0) {
    // Slack counts any other status as a failure, and shows the body of an answer to a command.
    if (channel.config.proof === 'slack') outgoing.writeHead(200, { 'content-length': 0 }).end();
    else sendJson(outgoing, 200, { id: run.id });
    return;
  }
  const response = await awaitResponse(runtime, channel, run).catch(() => 'running' as const);
  if (typeof response === 'object') sendResponse(outgoing, response);
  else if (response === 'failed' || response === 'cancelled') sendJson(outgoing, 500, RUN_FAILED);
  else sendJson(outgoing, response === 'succeeded' ? 200 : 202, { id: run.id });
}

export const webhookRoutes = WEBHOOK_METHODS.map((method) =>
  channelRoute(
    {
      method: method.toLowerCase() as Lowercase<typeof method>,
      path: '/hooks/{publicId}',
      root: true,
      summary: `Deliver to a webhook that takes ${method}`,
      produces: '*/*',
    },
    (call) => receive(call, call.params.publicId, call.incoming, call.outgoing),
  ),
);
