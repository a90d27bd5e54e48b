import { SECRET_FIELD } from '@/lib/graph/credentials/shapes';
import type { CredentialType } from '@/lib/graph/credentials/types';
import { asText, fieldOf, isObject, type JsonObject } from '@/lib/json';
import type { CredentialView } from '@/lib/services/vault/schema';
import { splitHosts } from './hosts';

/** What is typed, by each field's path in the request. */
export type Typed = Record<string, string>;

export interface FormField {
  path: string;
  label: string;
  help?: string;
  placeholder?: string;
  choices?: Record<string, string>;
  /** A select's first choice unless this says otherwise. */
  initial?: (typed: Typed) => string;
  lines?: true;
  optional?: true;
  /** Shares its line with another. */
  half?: true;
  when?: (typed: Typed) => boolean;
}

const HOSTS: FormField = {
  path: 'hosts',
  label: 'Hosts',
  placeholder: 'api.example.com',
  help: 'It is sent to these alone. Separate them with commas. *.example.com covers subdomains, and * allows any.',
};
const OVER_HTTP: FormField[] = [
  HOSTS,
  {
    path: 'testUrl',
    label: 'Address to test',
    optional: true,
    placeholder: 'https://api.example.com/me',
    help: 'Optional. Test sends it a GET.',
  },
];
const USER: FormField = { path: 'user', label: 'User', half: true };
const PASSWORD: FormField = { path: 'password', label: 'Password', optional: true, half: true };

function mailServer(key: 'smtp' | 'imap', label: string, ports: Typed): FormField[] {
  const when = (typed: Typed) => Boolean(typed[`${key}.host`]);
  const choices = { tls: 'TLS', starttls: 'STARTTLS', off: 'None' };
  return [
    { path: `${key}.host`, label: `${label} server`, optional: true, placeholder: `${key}.example.com` },
    { path: `${key}.tls`, label: `${label} encryption`, choices, half: true, when },
    {
      path: `${key}.port`,
      label: `${label} port`,
      half: true,
      when,
      initial: (typed) => ports[typed[`${key}.tls`] ?? ''] ?? '',
    },
  ];
}

const FIELDS: Record<CredentialType, FormField[]> = {
  secret: [{ path: 'value', label: 'Secret' }, ...OVER_HTTP],
  'api-key': [
    { path: 'in', label: 'Sent in', choices: { header: 'A header', query: 'The query' }, half: true },
    {
      path: 'name',
      label: 'Sent as',
      initial: (typed) => (typed.in === 'query' ? 'api_key' : 'X-API-Key'),
      half: true,
    },
    { path: 'value', label: 'Key' },
    ...OVER_HTTP,
  ],
  bearer: [{ path: 'value', label: 'Token' }, ...OVER_HTTP],
  basic: [
    { ...USER, optional: true, help: 'Admins can read it. For a key in its place, use the type Header.' },
    PASSWORD,
    ...OVER_HTTP,
  ],
  header: [
    { path: 'name', label: 'Header', placeholder: 'Authorization', half: true },
    { path: 'value', label: 'Value', half: true },
    ...OVER_HTTP,
  ],
  oauth2: [
    {
      path: 'grant',
      label: 'Grant',
      choices: { 'authorization-code': 'Authorisation code', 'client-credentials': 'Client credentials' },
      half: true,
    },
    { path: 'clientAuth', label: 'Client sent in', choices: { body: 'The body', basic: 'A Basic header' }, half: true },
    { path: 'clientId', label: 'Client ID', half: true },
    { path: 'clientSecret', label: 'Client secret', optional: true, half: true },
    { path: 'authorizeUrl', label: 'Authorisation URL', when: ({ grant }) => grant === 'authorization-code' },
    { path: 'tokenUrl', label: 'Token URL' },
    { path: 'scope', label: 'Scope', optional: true },
    ...OVER_HTTP,
  ],
  database: [
    { path: 'engine', label: 'Server', choices: { postgresql: 'PostgreSQL', mysql: 'MySQL or MariaDB' }, half: true },
    { path: 'database', label: 'Database', half: true },
    { path: 'host', label: 'Host', placeholder: 'db.example.com', half: true },
    { path: 'port', label: 'Port', initial: ({ engine }) => (engine === 'mysql' ? '3306' : '5432'), half: true },
    USER,
    PASSWORD,
    {
      path: 'tls',
      label: 'TLS',
      choices: { verify: 'On, with the certificate checked', require: 'On, with any certificate', off: 'Off' },
    },
    {
      path: 'ca',
      label: 'Certificate authority',
      help: 'In PEM, if no public authority signed the server’s certificate.',
      lines: true,
      optional: true,
      when: ({ tls }) => tls === 'verify',
    },
  ],
  mail: [
    { ...USER, optional: true },
    PASSWORD,
    ...mailServer('smtp', 'SMTP', { tls: '465', starttls: '587', off: '25' }),
    {
      path: 'from',
      label: 'From',
      placeholder: 'Shop <shop@example.com>',
      when: (typed) => Boolean(typed['smtp.host']),
    },
    ...mailServer('imap', 'IMAP', { tls: '993', starttls: '143', off: '143' }),
  ],
};

export const isSecret = (type: CredentialType, { path }: FormField) => path === SECRET_FIELD[type];

/** The fields that apply, each with its text. One that nobody has touched follows those before it. */
export function formOf(type: CredentialType, typed: Typed): (FormField & { text: string })[] {
  const shown: Typed = {};
  return FIELDS[type].flatMap((field) => {
    if (field.when?.(shown) === false) return [];
    const text = typed[field.path] ?? field.initial?.(shown) ?? Object.keys(field.choices ?? {})[0] ?? '';
    shown[field.path] = text;
    return { ...field, text };
  });
}

export function typedOf({ type, hosts, settings }: CredentialView): Typed {
  const written = FIELDS[type].flatMap(({ path }) => {
    const value = path.split('.').reduce<unknown>(fieldOf, settings);
    return value === undefined ? [] : [[path, asText(value)]];
  });
  return { ...Object.fromEntries(written), hosts: hosts.join(', ') };
}

/** An empty field is left out, which for the secret keeps the stored one. */
export function bodyOf(type: CredentialType, typed: Typed, withoutSecret = false): JsonObject {
  const body: JsonObject = type === 'basic' ? { type, user: '' } : { type };
  for (const { path, text } of formOf(type, typed).filter((field) => field.text !== '')) {
    const value = path === 'hosts' ? splitHosts(text) : path.endsWith('port') ? Number(text) : text;
    const [outer = '', inner] = path.split('.');
    const others = body[outer];
    body[outer] = inner ? { ...(isObject(others) && others), [inner]: value } : value;
  }
  return withoutSecret ? { ...body, [SECRET_FIELD[type]]: '' } : body;
}

export const PRESETS: Record<string, Typed> = {
  'Google Sheets': {
    grant: 'authorization-code',
    // Without these two, Google gives no refresh token.
    authorizeUrl: 'https://accounts.google.com/o/oauth2/v2/auth?access_type=offline&prompt=consent',
    tokenUrl: 'https://oauth2.googleapis.com/token',
    scope: 'https://www.googleapis.com/auth/spreadsheets',
    hosts: 'sheets.googleapis.com',
  },
  Slack: {
    grant: 'authorization-code',
    authorizeUrl: 'https://slack.com/oauth/v2/authorize',
    tokenUrl: 'https://slack.com/api/oauth.v2.access',
    scope: 'chat:write',
    hosts: 'slack.com',
  },
};
