import { resolve } from 'node:path';
import { MillraceError } from '@/lib/errors';
import { findChromium } from '../chromium';

import type { Bucket, InngestSettings, OidcSettings, Settings, StripeSettings } from './types';
import { type Variables, variables } from './variables';

export { parseAllowedHost } from './allowed-hosts';
export { type McpCommand, mcpCommandFields } from './mcp-commands';
export type * from './types';
export { MIN_KEY_LENGTH } from './variables';

export type Environment = Record<string, string | undefined>;

function bucketOf(data: Variables): Bucket | undefined {
  const { MILLRACE_S3_URL: url, MILLRACE_S3_REGION: region } = data;
  const { MILLRACE_S3_ACCESS_KEY_ID: accessKeyId, MILLRACE_S3_SECRET_ACCESS_KEY: secretAccessKey } = data;
  if (url && accessKeyId && secretAccessKey) return { url, region, accessKeyId, secretAccessKey };
  if (!url && !accessKeyId && !secretAccessKey) return undefined;
  const message = 'Set all of MILLRACE_S3_URL, MILLRACE_S3_ACCESS_KEY_ID and MILLRACE_S3_SECRET_ACCESS_KEY, or none.';
  throw new MillraceError('INVALID_SETTING', message);
}

function oidcOf(data: Variables): OidcSettings | undefined {
  const { MILLRACE_OIDC_ISSUER: issuer, MILLRACE_OIDC_NAME: name } = data;
  const { MILLRACE_OIDC_CLIENT_ID: clientId, MILLRACE_OIDC_CLIENT_SECRET: clientSecret } = data;
  if (issuer && clientId && clientSecret) return { name, issuer, clientId, clientSecret };
  if (!issuer && !clientId && !clientSecret) return undefined;
  const message = 'Set all of MILLRACE_OIDC_ISSUER, MILLRACE_OIDC_CLIENT_ID and MILLRACE_OIDC_CLIENT_SECRET, or none.';
  throw new MillraceError('INVALID_SETTING', message);
}

function inngestOf(data: Variables): InngestSettings | undefined {
  const { INNGEST_BASE_URL: baseUrl, INNGEST_EVENT_KEY: eventKey, INNGEST_SIGNING_KEY: signingKey } = data;
  const { INNGEST_SIGNING_KEY_FALLBACK: signingKeyFallback, MILLRACE_WORKSPACE_CONCURRENCY: concurrency } = data;
  const serveOrigin = data.INNGEST_SERVE_ORIGIN ?? data.MILLRACE_PUBLIC_URL;
  if (!baseUrl && !eventKey && !signingKey) return undefined;
  if (eventKey && signingKey && serveOrigin && data.DATABASE_URL)
    return { baseUrl, eventKey, signingKey, signingKeyFallback, serveOrigin, concurrency };
  throw new MillraceError(
    'INVALID_SETTING',
    'Inngest needs all of INNGEST_EVENT_KEY, INNGEST_SIGNING_KEY, DATABASE_URL, and INNGEST_SERVE_ORIGIN or MILLRACE_PUBLIC_URL.',
  );
}

function mailOf({ MILLRACE_SMTP_URL: server, MILLRACE_MAIL_FROM: from }: Variables): Settings['mail'] {
  if (server && from) return { ...server, from };
  if (!server && !from) return undefined;
  throw new MillraceError('INVALID_SETTING', 'Set both MILLRACE_SMTP_URL and MILLRACE_MAIL_FROM, or neither.');
}

function stripeOf(data: Variables): StripeSettings | undefined {
  const {
    STRIPE_SECRET_KEY: secretKey,
    STRIPE_WEBHOOK_SECRET: secrets,
    STRIPE_API_URL: url = 'https://api.stripe.com',
  } = data;
  if (secretKey && secrets) return { secretKey, webhookSecrets: secrets.split(/\s*,\s*/), url };
  if (!secretKey && !secrets) return undefined;
  throw new MillraceError('INVALID_SETTING', 'Set both STRIPE_SECRET_KEY and STRIPE_WEBHOOK_SECRET, or neither.');
}

/** An empty variable counts as unset. */
export function readSettings(env: Environment): Settings {
  const { data, error } = variables.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (error) {
    const problems = error.issues.map(({ path, message }) => `${String(path[0])} ${message}.`);
    throw new MillraceError('INVALID_SETTING', problems.join(' '));
  }
  return {
    port: data.PORT,
    host: data.MILLRACE_HOST,
    dataDir: resolve(data.MILLRACE_DATA_DIR),
    databaseUrl: data.DATABASE_URL,
    allowHosts: data.MILLRACE_ALLOW_HOSTS,
    mcpCommands: data.MILLRACE_MCP_COMMANDS,
    indexMemoryBytes: data.MILLRACE_INDEX_MEMORY_MB * 2 ** 20,
    chromium: findChromium(data.MILLRACE_CHROMIUM, env.PATH, data.MILLRACE_CHROMIUM_SANDBOX === 'on'),
    publicUrl: data.MILLRACE_PUBLIC_URL,
    proxies: data.MILLRACE_PROXIES,
    logLevel: data.MILLRACE_LOG_LEVEL,
    vaultKey: data.MILLRACE_VAULT_KEY,
    nextVaultKey: data.MILLRACE_NEXT_VAULT_KEY,
    sessionKey: data.MILLRACE_SESSION_KEY,
    oidc: oidcOf(data),
    bucket: bucketOf(data),
    keepRunsDays: data.MILLRACE_KEEP_RUNS_DAYS,
    keepFilesDays: data.MILLRACE_KEEP_FILES_DAYS,
    inngest: inngestOf(data),
    mail: mailOf(data),
    stripe: stripeOf(data),
    metricsToken: data.MILLRACE_METRICS_TOKEN,
    traces: Boolean(data.OTEL_EXPORTER_OTLP_ENDPOINT ?? data.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT),
  };
}
