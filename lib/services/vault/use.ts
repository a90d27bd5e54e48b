import { MillraceError } from '@/lib/errors';
import type { Credential } from '@/lib/graph/credentials/shapes';
import {
  type CredentialType,
  describeWrongType,
  HTTP_CREDENTIALS,
  isOneOf,
  TEXT_CREDENTIALS,
} from '@/lib/graph/credentials/types';
import type { Credentials } from '@/lib/nodes/credentials';
import type { Outbound, OutboundRequest } from '@/lib/platform/outbound';
import { withParameter } from '@/lib/platform/query';
import type { Revealed, Secrets } from '@/lib/platform/secrets';
import { confinedRequest, confineRequest } from './confinement';
import { present, type Stored, secretOf } from './rows';
import { canRenew, type Keeper, ready } from './tokens';

export interface CredentialUser {
  outbound: Outbound;
  /** Learns each secret that is used. Pass whatever comes back through its masks. */
  secrets: Secrets;
}

const wrongType = (name: string, { type }: Credential, wanted: readonly CredentialType[]) =>
  new MillraceError('WRONG_CREDENTIAL_TYPE', describeWrongType(name, type, wanted));

function signed(name: string, { credential, tokens }: Stored, request: OutboundRequest): OutboundRequest {
  const withHeader = (header: string, value: string) => {
    const others = Object.entries(request.headers ?? {}).filter(([own]) => own.toLowerCase() !== header.toLowerCase());
    return { ...request, headers: { ...Object.fromEntries(others), [header]: value } };
  };
  switch (credential.type) {
    case 'secret':
    case 'bearer':
      return withHeader('authorization', `Bearer ${credential.value}`);
    case 'oauth2':
      return withHeader('authorization', `Bearer ${tokens?.access}`);
    case 'basic':
      return withHeader('authorization', `Basic ${basicToken(credential)}`);
    case 'header':
      return withHeader(credential.name, credential.value);
    case 'api-key':
      if (credential.in === 'header') return withHeader(credential.name, credential.value);
      return confinedRequest([{ ...credential, name }], {
        ...request,
        url: withParameter(request.url, credential.name, credential.value),
      });
    default:
      throw wrongType(name, credential, HTTP_CREDENTIALS);
  }
}

const basicToken = ({ user, password }: Credential<'basic'>) => Buffer.from(`${user}:${password}`).toString('base64');

/** All of a credential that must not be seen. Of a header such as `Token abc`, a service may echo the token alone. */
function hiddenParts({ credential, tokens }: Stored): (string | undefined)[] {
  // Some services take the key as the user and "X" as the password, and to mask that would garble their answers.
  if (credential.type === 'basic')
    return [credential.password.length > 3 ? credential.password : '', basicToken(credential)];
  if (credential.type === 'header') return [credential.value, /^\w+ (\S{8,})$/.exec(credential.value)?.[1]];
  return [secretOf(credential), tokens?.access];
}

/** What `${credential.NAME}` stands for, if there is such a credential. */
export async function revealOne(keeper: Keeper, name: string): Promise<Revealed | undefined> {
  const stored = await keeper.rows.recent.get(name);
  if (!stored) return undefined;
  const { credential } = stored;
  const unusable = (problem: MillraceError) => ({ value: '', hosts: [], problem });
  if (!isOneOf(TEXT_CREDENTIALS, credential.type)) return unusable(wrongType(name, credential, TEXT_CREDENTIALS));
  if (credential.type !== 'oauth2') return { value: secretOf(credential), hosts: credential.hosts };
  try {
    const renewed = await ready(keeper, name);
    return { value: renewed.tokens?.access ?? '', hosts: renewed.credential.hosts };
  } catch (error) {
    if (error instanceof MillraceError) return unusable(error);
    throw error;
  }
}

export function credentialsFor(keeper: Keeper, { outbound, secrets }: CredentialUser): Credentials {
  function send(name: string, stored: Stored, request: OutboundRequest) {
    const withCredential = signed(name, stored, request);
    confineRequest([{ name, hosts: stored.credential.hosts }], request);
    secrets.hide(...hiddenParts(stored));
    return outbound.request(withCredential);
  }

  return {
    async values(name, type) {
      const stored = present(name, await keeper.rows.recent.get(name));
      if (stored.credential.type !== type) throw wrongType(name, stored.credential, [type]);
      secrets.hide(...hiddenParts(stored));
      return stored.credential as Credential<typeof type>;
    },

    async request(name, request) {
      const stored = await ready(keeper, name);
      const response = await send(name, stored, request);
      if (response.status !== 401 || response.redirected || !canRenew(stored)) return response;
      response.body.destroy();
      return send(name, await ready(keeper, name, stored.tokens?.access), request);
    },
  };
}
