import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { type Chromium, findChromium } from './chromium';
import { parseSmtpUrl, type SmtpServer } from './smtp-server';

/** A private host that workspaces may reach. The host is spelled as a URL spells it, less an IPv6 address's brackets. */
interface AllowedHost {
  host: string;
  port?: number;
}

/** An MCP server that workspaces may start. */
export type McpCommand = z.output<typeof mcpCommand>;

export interface Bucket {
  /** Objects lie under it. It has no slash at its end. */
  url: string;
  region: string;
  accessKeyId: string;
  secretAccessKey: string;
}

export interface InngestSettings {
  /** Without one, Inngest is the cloud service. */
  baseUrl?: string;
  eventKey: string;
  signingKey: string;
  signingKeyFallback?: string;
  /** Where Inngest reaches the processes. */
  serveOrigin: string;
  /** How many slices of one workspace Inngest runs at once. */
  concurrency: number;
}

/** The OpenID provider for single sign-on. */
export type OidcSettings = Record<'name' | 'issuer' | 'clientId' | 'clientSecret', string>;

export interface StripeSettings {
  secretKey: string;
  /** Each of Stripe's event destinations has its own. */
  webhookSecrets: string[];
  url: string;
}

export interface Settings {
  port: number;
  host: string;
  /** Absolute. */
  dataDir: string;
  /** A PostgreSQL URL. Without one, the database is SQLite in the data folder. */
  databaseUrl?: string;
  allowHosts: AllowedHost[];
  mcpCommands: McpCommand[];
  /** The browser for the Browse node, if there is one. */
  chromium?: Chromium;
  /** For the search indexes of all stores together. */
  indexMemoryBytes: number;
  /** An origin, with no slash at its end. */
  publicUrl?: string;
  /** How many proxies stand in front of the server, each adding to X-Forwarded-For. */
  proxies: number;
  logLevel: (typeof LOG_LEVELS)[number];
  vaultKey?: string;
  /** The key that a rotation changes to. */
  nextVaultKey?: string;
  sessionKey?: string;
  oidc?: OidcSettings;
  /** Without one, files lie in the data folder. */
  bucket?: Bucket;
  /** Unset means for ever. */
  keepRunsDays?: number;
  keepFilesDays?: number;
  /** With these, any number of processes may serve the database. */
  inngest?: InngestSettings;
  /** Takes the place of the mail server that is set in the console. */
  mail?: SmtpServer & { from: string };
  /** Without these, statements are kept and nothing is collected. */
  stripe?: StripeSettings;
  /** Without one, no metrics are served. */
  metricsToken?: string;
  /** Whether an OpenTelemetry endpoint is set. The exporter reads its variables itself. */
  traces: boolean;
}

export type Environment = Record<string, string | undefined>;

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
export const MIN_KEY_LENGTH = 32;

export function parseAllowedHost(entry: string): AllowedHost | undefined {
  const isBareIpv6 = /^[\da-f.]*(:[\da-f.]*){2,}$/i.test(entry);
  const [, name, port] = /^(\[[\da-f:.]+\]|[^\s:/@?#*\\]+)(?::(\d+))?$/i.exec(isBareIpv6 ? `[${entry}]` : entry) ?? [];
  if (name === undefined || !URL.canParse(`http://${name}:${port ?? ''}`)) return undefined;
  const host = new URL(`http://${name}`).hostname.replace(/^\[|\]$/g, '');
  return port === undefined ? { host } : { host, port: Number(port) };
}

const allowHosts = z.string().transform((list, context) =>
  list
    .split(',')
    .map((entry) => entry.trim())
    .filter(Boolean)
    .flatMap((entry) => {
      const allowed = parseAllowedHost(entry);
      if (!allowed) context.addIssue(`has "${entry}", which is not a host or host:port`);
      return allowed ?? [];
    }),
);

export const mcpCommandFields = {
  command: z.string().min(1),
  args: z.array(z.string()).default([]),
  /** A workflow gives exactly these. */
  env: z.record(z.string(), z.string()).default({}),
  /** A workflow may give these, with any value. */
  workspaceEnv: z.array(z.string()).default([]),
};

const mcpCommand = z
  .strictObject({
    ...mcpCommandFields,
    /** Added by Millrace, and masked in all that the server says. */
    secretEnv: z.record(z.string(), z.string()).default({}),
  })
  .refine(({ env, workspaceEnv, secretEnv }) => {
    const names = [...Object.keys(env), ...workspaceEnv, ...Object.keys(secretEnv)];
    return new Set(names).size === names.length;
  }, 'a variable is named twice');

const mcpCommands = z.string().transform((text, context) => {
  let entries: unknown;
  try {
    entries = JSON.parse(text);
  } catch {
    // The parser's message quotes the text.
  }
  const { data, error } = z.array(mcpCommand).safeParse(entries);
  for (const { path, message } of error?.issues ?? []) {
    const [index, ...member] = path;
    if (typeof index !== 'number') context.addIssue('must be a JSON list, such as [{"command": "mcp-server-time"}]');
    else context.addIssue(`has a fault in ${[`entry ${index + 1}`, ...member].join(', ')}: ${message}`);
  }
  return data ?? [];
});

const isOrigin = (text: string) => /^https?:\/\/[^/?#@]+\/?$/i.test(text) && URL.canParse(text);
const origin = z
  .string()
  .refine(isOrigin, 'must be an address with no path, such as https://flows.example.com')
  .transform((text) => new URL(text).origin)
  .optional();
const address = z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).optional();
const key = z.string().trim().min(MIN_KEY_LENGTH, `must have at least ${MIN_KEY_LENGTH} characters`).optional();
const days = z
  .string()
  .regex(/^[1-9]\d{0,4}$/, 'must be a whole number of days from 1 to 99999, or be unset to keep everything')
  .transform(Number)
  .optional();

// No message repeats a value that may hold a secret.
const variables = z.object({
  PORT: z
    .string()
    .refine((text) => /^\d+$/.test(text) && Number(text) <= 65_535, 'must be a whole number from 0 to 65535')
    .transform(Number)
    .default(3000),
  MILLRACE_HOST: z.string().default('127.0.0.1'),
  MILLRACE_DATA_DIR: z.string().default('data'),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must start with postgresql://, or be unset to use SQLite')
    .optional(),
  MILLRACE_ALLOW_HOSTS: allowHosts.default([]),
  MILLRACE_MCP_COMMANDS: mcpCommands.default([]),
  MILLRACE_INDEX_MEMORY_MB: z
    .string()
    .regex(/^[1-9]\d{0,6}$/, 'must be a whole number of megabytes')
    .transform(Number)
    .default(2048),
  MILLRACE_CHROMIUM: z.string().refine(existsSync, 'must be the path of a Chromium or Chrome program').optional(),
  MILLRACE_CHROMIUM_SANDBOX: z.enum(['on', 'off'], 'must be on or off').default('on'),
  MILLRACE_PUBLIC_URL: origin,
  MILLRACE_PROXIES: z.string().regex(/^\d$/, 'must be a number of proxies from 0 to 9').transform(Number).default(0),
  MILLRACE_LOG_LEVEL: z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(', ')}`).default('info'),
  MILLRACE_VAULT_KEY: key,
  MILLRACE_NEXT_VAULT_KEY: key,
  MILLRACE_SESSION_KEY: key,
  MILLRACE_OIDC_ISSUER: address,
  MILLRACE_OIDC_CLIENT_ID: z.string().trim().optional(),
  MILLRACE_OIDC_CLIENT_SECRET: z.string().trim().optional(),
  MILLRACE_OIDC_NAME: z.string().trim().default('single sign-on'),
  MILLRACE_S3_URL: z
    .string()
    .refine(
      (text) => /^https?:\/\/[^?#@]+$/i.test(text) && URL.canParse(text),
      "must be the bucket's address, such as https://BUCKET.s3.REGION.amazonaws.com or http://HOST:8333/BUCKET",
    )
    .transform((text) => new URL(text).href.replace(/\/+$/, ''))
    .optional(),
  MILLRACE_S3_REGION: z.string().trim().default('us-east-1'),
  MILLRACE_S3_ACCESS_KEY_ID: z.string().trim().optional(),
  MILLRACE_S3_SECRET_ACCESS_KEY: z.string().trim().optional(),
  MILLRACE_KEEP_RUNS_DAYS: days,
  MILLRACE_KEEP_FILES_DAYS: days,
  INNGEST_BASE_URL: address,
  INNGEST_EVENT_KEY: z.string().trim().optional(),
  INNGEST_SIGNING_KEY: key,
  INNGEST_SIGNING_KEY_FALLBACK: key,
  INNGEST_SERVE_ORIGIN: origin,
  MILLRACE_WORKSPACE_CONCURRENCY: z
    .string()
    .regex(/^[1-9]\d{0,3}$/, 'must be a whole number from 1 to 9999')
    .transform(Number)
    .default(50),
  MILLRACE_SMTP_URL: z
    .string()
    .refine(parseSmtpUrl, 'must be like smtp://USER:PASSWORD@HOST:587, smtps://HOST or smtp://HOST:25?tls=off')
    .transform(parseSmtpUrl)
    .optional(),
  MILLRACE_MAIL_FROM: z.string().trim().includes('@', 'must be an address, such as Name <mail@example.com>').optional(),
  STRIPE_SECRET_KEY: z
    .string()
    .trim()
    .regex(/^[sr]k_\w+$/, 'must begin with sk_ or rk_')
    .optional(),
  STRIPE_WEBHOOK_SECRET: z
    .string()
    .trim()
    .regex(
      /^whsec_[^\s,]+(\s*,\s*whsec_[^\s,]+)*$/,
      'must be one or more secrets that begin with whsec_, with commas between',
    )
    .optional(),
  STRIPE_API_URL: origin,
  MILLRACE_METRICS_TOKEN: key,
  OTEL_EXPORTER_OTLP_ENDPOINT: address,
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: address,
});

function bucketOf(data: z.output<typeof variables>): Bucket | undefined {
  const { MILLRACE_S3_URL: url, MILLRACE_S3_REGION: region } = data;
  const { MILLRACE_S3_ACCESS_KEY_ID: accessKeyId, MILLRACE_S3_SECRET_ACCESS_KEY: secretAccessKey } = data;
  if (url && accessKeyId && secretAccessKey) return { url, region, accessKeyId, secretAccessKey };
  if (!url && !accessKeyId && !secretAccessKey) return undefined;
  const message = 'Set all of MILLRACE_S3_URL, MILLRACE_S3_ACCESS_KEY_ID and MILLRACE_S3_SECRET_ACCESS_KEY, or none.';
  throw new MillraceError('INVALID_SETTING', message);
}

function oidcOf(data: z.output<typeof variables>): OidcSettings | undefined {
  const { MILLRACE_OIDC_ISSUER: issuer, MILLRACE_OIDC_NAME: name } = data;
  const { MILLRACE_OIDC_CLIENT_ID: clientId, MILLRACE_OIDC_CLIENT_SECRET: clientSecret } = data;
  if (issuer && clientId && clientSecret) return { name, issuer, clientId, clientSecret };
  if (!issuer && !clientId && !clientSecret) return undefined;
  const message = 'Set all of MILLRACE_OIDC_ISSUER, MILLRACE_OIDC_CLIENT_ID and MILLRACE_OIDC_CLIENT_SECRET, or none.';
  throw new MillraceError('INVALID_SETTING', message);
}

function inngestOf(data: z.output<typeof variables>): InngestSettings | undefined {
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

function mailOf({ MILLRACE_SMTP_URL: server, MILLRACE_MAIL_FROM: from }: z.output<typeof variables>): Settings['mail'] {
  if (server && from) return { ...server, from };
  if (!server && !from) return undefined;
  throw new MillraceError('INVALID_SETTING', 'Set both MILLRACE_SMTP_URL and MILLRACE_MAIL_FROM, or neither.');
}

function stripeOf(data: z.output<typeof variables>): StripeSettings | undefined {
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
