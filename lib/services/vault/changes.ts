import { isDeepStrictEqual } from 'node:util';
import { MillraceError } from '@/lib/errors';
import { ANY_HOST, covers, hostOf } from '@/lib/graph/credentials/hosts';
import { type Credential, type CredentialInput, SECRET_FIELD } from '@/lib/graph/credentials/shapes';
import type { JsonObject } from '@/lib/json';
import { type Contents, secretOf, settingsOf } from './rows';

/** A change to any other setting could hand the secret to someone else. */
const HARMLESS = new Set(['hosts', 'testUrl', 'from', 'database', 'scope']);

const refuse = (field: string, message: string) =>
  new MillraceError('INVALID_REQUEST', message, { details: { field } });

function hostsFor(input: CredentialInput, before: Credential | undefined): string[] {
  if (input.type === 'database') return [input.host];
  if (input.type === 'mail') return [...new Set([input.smtp, input.imap].flatMap((server) => server?.host ?? []))];
  return input.hosts ?? before?.hosts ?? [ANY_HOST];
}

function goesNowhereNew(before: Credential, after: Credential): boolean {
  const binding = (credential: Credential) =>
    Object.fromEntries(
      Object.entries(settingsOf(credential)).filter(([field, value]) => value !== undefined && !HARMLESS.has(field)),
    );
  return (
    before.type === after.type &&
    isDeepStrictEqual(binding(before), binding(after)) &&
    after.hosts.every((host) => covers(before.hosts, host))
  );
}

/**
 * What is stored after a change. Those who may edit a credential may not read it, so its secret and its tokens
 * outlast only a change that sends them nowhere new.
 */
export function changed(before: Contents | undefined, input: CredentialInput): Contents {
  const field = SECRET_FIELD[input.type];
  const given = (input as JsonObject)[field];
  const old = before?.credential;
  const credential = { ...input, hosts: hostsFor(input, old), [field]: given ?? '' } as Credential;
  const testUrl = 'testUrl' in credential && credential.testUrl;
  if (testUrl && !covers(credential.hosts, hostOf(new URL(testUrl)))) {
    throw refuse('testUrl', 'The address to test is on none of the hosts. Change it, or add its host.');
  }

  const stays = old !== undefined && goesNowhereNew(old, credential);
  if (given === undefined) {
    if (stays) Object.assign(credential, { [field]: secretOf(old) });
    else if (old?.type === input.type && secretOf(old)) {
      throw refuse(field, 'Enter the secret again: this change would send it somewhere new.');
    } else if (field === 'value') throw refuse(field, 'Enter the secret.');
  }
  const sameGrant = stays && old.type === 'oauth2' && input.type === 'oauth2' && old.scope === input.scope;
  // A token that the client gets by itself goes with the client's secret, so that Test judges the new one.
  const keepsTokens = sameGrant && (given === undefined || input.grant === 'authorization-code');
  return { credential, tokens: keepsTokens ? before?.tokens : undefined, updatedAt: Date.now() };
}
