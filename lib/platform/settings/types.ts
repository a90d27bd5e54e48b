import type { Chromium } from '../chromium';
import type { SmtpServer } from '../smtp-server';

import type { AllowedHost } from './allowed-hosts';
import type { McpCommand } from './mcp-commands';
import type { Variables } from './variables';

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
  logLevel: Variables['MILLRACE_LOG_LEVEL'];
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
