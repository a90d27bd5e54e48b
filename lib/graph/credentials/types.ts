export const CREDENTIAL_TITLES = {
  secret: 'Secret',
  'api-key': 'API key',
  bearer: 'Bearer token',
  basic: 'User and password',
  header: 'Header',
  oauth2: 'OAuth2',
  database: 'Database',
  mail: 'Mail',
} as const;

export type CredentialType = keyof typeof CREDENTIAL_TITLES;

/** Those that can sign an HTTP request. A `secret` is sent as a bearer token. */
export const HTTP_CREDENTIALS = ['secret', 'api-key', 'bearer', 'basic', 'header', 'oauth2'] as const;

/** Those that are one piece of text, for which `${credential.NAME}` stands. That of OAuth2 is its access token. */
export const TEXT_CREDENTIALS = ['secret', 'api-key', 'bearer', 'header', 'oauth2'] as const;

export const isOneOf = (types: readonly CredentialType[], type: CredentialType) => types.includes(type);

export function describeWrongType(name: string, type: CredentialType, wanted: readonly CredentialType[]): string {
  const titles = wanted.map((other) => CREDENTIAL_TITLES[other]).join(', ');
  return `The credential ${name} is of the type ${CREDENTIAL_TITLES[type]}. This place takes: ${titles}.`;
}
