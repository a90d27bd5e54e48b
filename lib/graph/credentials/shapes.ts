import { z } from 'zod';
import { hostList } from './hosts';
import type { CredentialType } from './types';

const KEPT = 'Write-only. Left out of a change, it is kept, unless the change would send it somewhere new.';

const line = (max = 500) => z.string().trim().max(max);
const required = (max?: number) => line(max).min(1, 'Fill this in');
const token = z
  .string()
  .trim()
  .min(1, 'Enter the secret')
  .optional()
  .describe(`${KEPT} Whitespace around it is dropped.`);
const password = z.string().optional().describe(KEPT);
const headerName = required(200).regex(/^[\w!#$%&'*+.^`|~[\]-]+$/, 'Use a name without spaces, such as X-API-Key');
const address = line(2000)
  .refine((text) => /^https?:$/.test(URL.parse(text)?.protocol ?? ''), 'Write an address that begins with https://')
  .refine((text) => !URL.parse(text)?.password, 'Leave the password out of the address');
const server = {
  host: required(255).regex(/^[\w.:-]+$/, 'Write a host name or an IP address, such as db.example.com'),
  port: z.number('Write a port number').int().min(1).max(65_535),
};
const mailServer = z.strictObject({
  ...server,
  tls: z.enum(['tls', 'starttls', 'off']).default('tls').describe('`starttls` fails if the server does not offer it.'),
});
const overHttp = { hosts: hostList, testUrl: address.optional().describe('What Test sends a GET to.') };

const shape = <Type extends CredentialType, Shape extends z.ZodRawShape>(type: Type, fields: Shape) =>
  z.strictObject({ type: z.literal(type), ...fields });

export const credentialInput = z.discriminatedUnion('type', [
  shape('secret', {
    value: token,
    ...overHttp,
    hosts: hostList
      .optional()
      .describe('Without it, a new secret may go anywhere, and one that exists keeps its hosts.'),
  }),
  shape('api-key', { value: token, in: z.enum(['header', 'query']).default('header'), name: headerName, ...overHttp }),
  shape('bearer', { value: token, ...overHttp }),
  shape('basic', { user: line().regex(/^[^:]*$/, 'A user name cannot hold a colon'), password, ...overHttp }),
  shape('header', { name: headerName, value: token, ...overHttp }),
  shape('oauth2', {
    grant: z.enum(['authorization-code', 'client-credentials']),
    authorizeUrl: address.optional().describe('For `authorization-code`. Its query is kept.'),
    tokenUrl: address,
    clientId: required(),
    clientSecret: password,
    clientAuth: z.enum(['body', 'basic']).default('body').describe('How the token endpoint is given the client.'),
    scope: line(4000).default(''),
    ...overHttp,
  }).refine(({ grant, authorizeUrl }) => grant !== 'authorization-code' || authorizeUrl, {
    path: ['authorizeUrl'],
    error: 'Fill this in',
  }),
  shape('database', {
    engine: z.enum(['postgresql', 'mysql']),
    ...server,
    database: required(),
    user: required(),
    password,
    tls: z.enum(['verify', 'require', 'off']).default('verify').describe('`require` takes any certificate.'),
    ca: line(32_000).optional().describe('In PEM, for a server whose certificate no public authority signed.'),
  }),
  shape('mail', {
    smtp: mailServer.optional(),
    imap: mailServer.optional(),
    user: line().default('').describe('Empty for a server that asks for no sign-in.'),
    password,
    from: line().default('').describe('An address, or `Name <address>`.'),
  })
    .refine(({ smtp, imap }) => smtp || imap, { path: ['smtp', 'host'], error: 'Give an SMTP or an IMAP server' })
    .refine(({ smtp, from }) => !smtp || /^[^\r\n]*[^\s<@]@[^\s@]+$/.test(from), {
      path: ['from'],
      error: 'Write the address that mail is sent from',
    }),
]);

export type CredentialInput = z.output<typeof credentialInput>;

/** Each type has one field that is never shown. */
export const SECRET_FIELD = {
  secret: 'value',
  'api-key': 'value',
  bearer: 'value',
  basic: 'password',
  header: 'value',
  oauth2: 'clientSecret',
  database: 'password',
  mail: 'password',
} as const satisfies Record<CredentialType, string>;

/** A credential as it is used. A password that there is none of is the empty text. */
export type Credential<Type extends CredentialType = CredentialType> = {
  [Each in Type]: Extract<CredentialInput, { type: Each }> &
    Record<(typeof SECRET_FIELD)[Each], string> & { hosts: string[] };
}[Type];
