import { MillraceError, notFound } from '@/lib/errors';
import type { Credential } from '@/lib/graph/credentials/shapes';
import { imapFailure, withImap } from '@/lib/platform/imap';
import { excerpt, type Outbound, readBody } from '@/lib/platform/outbound';
import { Secrets } from '@/lib/platform/secrets';
import { testSmtpServer } from '@/lib/platform/smtp';
import { testSqlServer } from '@/lib/platform/sql-servers';
import { type Stored, secretOf } from './rows';
import type { Verdict } from './schema';
import { canRenew, type Keeper, ready } from './tokens';
import { credentialsFor } from './use';

const TIMEOUT_MS = 15_000;

async function tryMail(credential: Credential<'mail'>, outbound: Outbound): Promise<string> {
  const { smtp, imap, user, password } = credential;
  const naming = (protocol: string) => (error: unknown) => {
    throw error instanceof MillraceError ? new MillraceError(error.code, `${protocol}: ${error.message}`) : error;
  };
  if (smtp) await testSmtpServer({ ...smtp, security: smtp.tls, user, password }, outbound).catch(naming('SMTP'));
  if (imap) {
    await withImap(
      { ...imap, user, password },
      { outbound, signal: AbortSignal.timeout(2 * TIMEOUT_MS) },
      async () => {},
    ).catch((error) => naming('IMAP')(imapFailure(imap.host, error)));
  }
  return `Connected by ${[smtp && 'SMTP', imap && 'IMAP'].filter(Boolean).join(' and ')}. No mail was sent.`;
}

async function tryOut(keeper: Keeper, name: string, stored: Stored, secrets: Secrets): Promise<string> {
  const { outbound } = keeper;
  const { credential, tokens } = stored;
  if (credential.type === 'mail') return tryMail(credential, outbound);
  if (credential.type === 'database') {
    await testSqlServer(credential, outbound);
    return `Signed in to ${credential.database} at ${credential.host}.`;
  }
  if (credential.type === 'oauth2') await ready(keeper, name, canRenew(stored) ? tokens?.access : undefined);
  if (!credential.testUrl) {
    if (canRenew(stored)) return 'The provider gave a new token.';
    throw new MillraceError(
      'INVALID_REQUEST',
      'There is nothing to try it on. Edit it, and give it an address to test.',
    );
  }
  const request = { url: credential.testUrl, timeoutMs: TIMEOUT_MS };
  const { status, url, body } = await credentialsFor(keeper, { outbound, secrets }).request(name, request);
  const said = String(await readBody(body));
  if (status < 300) return `${url.host} answered ${status}.`;
  throw new MillraceError('HTTP_ERROR', `${url.host} answered ${status}. ${excerpt(secrets.maskText(said))}`.trim());
}

/** Uses the credential for something that changes nothing. */
export async function testCredential(keeper: Keeper, name: string): Promise<Verdict> {
  const stored = await keeper.rows.read(name);
  if (!stored) throw notFound('credential');
  const secrets = new Secrets();
  secrets.hide(secretOf(stored.credential));
  try {
    return { passed: true, message: await tryOut(keeper, name, stored, secrets) };
  } catch (error) {
    if (!(error instanceof MillraceError) || error.code === 'DATABASE_UNAVAILABLE') throw error;
    return { passed: false, message: secrets.maskText(error.message) };
  }
}
