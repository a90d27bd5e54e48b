import { existsSync } from 'node:fs';
import { z } from 'zod';
import { parseSmtpUrl } from '../smtp-server';

import { allowHosts } from './allowed-hosts';
import { mcpCommands } from './mcp-commands';

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
export const MIN_KEY_LENGTH = 32;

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
export const variables = z.object({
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

export type Variables = z.output<typeof variables>;
