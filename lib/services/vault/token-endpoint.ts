import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import type { Credential } from '@/lib/graph/credentials/shapes';
import { parseJson } from '@/lib/json';
import { excerpt, isTransientStatus, type Outbound, readBody, retryAfterMs } from '@/lib/platform/outbound';
import { Secrets } from '@/lib/platform/secrets';
import type { Tokens } from './rows';

export const TOKEN_TIMEOUT_MS = 20_000;
const EARLY_MS = 60_000;
const MOST_TOKEN_CHARACTERS = 32_000;

const token = z.string().min(1).max(MOST_TOKEN_CHARACTERS);
// A member that cannot be used is dropped, since refusing the answer would lose the refresh token in it.
const granted = z.object({
  access_token: token,
  refresh_token: token.optional().catch(undefined),
  expires_in: z.coerce.number().positive().optional().catch(undefined),
});
const refused = z.object({ error: z.string(), error_description: z.string().catch('') });

/** RFC 6749, 2.3.1: both parts are form-encoded before they are joined. */
function basic(clientId: string, clientSecret: string): string {
  const encoded = (text: string) => new URLSearchParams({ '': text }).toString().slice(1);
  return `Basic ${btoa(`${encoded(clientId)}:${encoded(clientSecret)}`)}`;
}

/** No step's signal reaches this request: an answer that is given up may hold the only copy of a rotated token. */
export async function askForTokens(
  outbound: Outbound,
  name: string,
  { tokenUrl, clientId, clientSecret, clientAuth }: Credential<'oauth2'>,
  grant: Record<string, string>,
): Promise<Omit<Tokens, 'grantId'>> {
  const inBody = clientAuth === 'body' || !clientSecret;
  const client = inBody && { client_id: clientId, ...(clientSecret && { client_secret: clientSecret }) };
  const secrets = new Secrets();
  secrets.hide(clientSecret, grant.refresh_token, grant.code);
  const failure = (said: string, options: { transient: boolean; retryAfterMs?: number }) =>
    new MillraceError('OAUTH_FAILED', `The credential ${name} got no token. ${said}`, options);

  const askedAt = Date.now();
  const exchange = async () => {
    const response = await outbound.request({
      url: tokenUrl,
      method: 'POST',
      headers: {
        accept: 'application/json',
        'content-type': 'application/x-www-form-urlencoded',
        ...(!inBody && { authorization: basic(clientId, clientSecret) }),
      },
      body: new URLSearchParams({ ...grant, ...client }).toString(),
      timeoutMs: TOKEN_TIMEOUT_MS,
      keepRedirect: true,
    });
    return { ...response, text: String(await readBody(response.body)) };
  };
  // It is no UnansweredError any more: the write that wanted the token has not left.
  const { status, headers, url, text } = await exchange().catch((error) => {
    throw error instanceof MillraceError ? failure(error.message, error) : error;
  });

  const answer = parseJson(text);
  const tokens = granted.safeParse(answer).data;
  if (tokens) {
    const lifeMs = tokens.expires_in && tokens.expires_in * 1000;
    const renewAt = lifeMs && askedAt + lifeMs - Math.min(EARLY_MS, lifeMs / 2);
    return { access: tokens.access_token, refresh: tokens.refresh_token, renewAt };
  }
  // Only the standard's members are quoted, since any other may be a token.
  const { error = '', error_description = '' } = refused.safeParse(answer).data ?? {};
  const said = excerpt(secrets.maskText(`${error} ${error_description}`));
  const transient = isTransientStatus(status);
  const remedy = grant.refresh_token ? 'Connect it again under Credentials.' : 'Check its settings under Credentials.';
  const message = `${url.host} answered ${status}${said && ` (${said})`}. ${transient ? '' : remedy}`.trim();
  throw failure(message, { transient, retryAfterMs: retryAfterMs(headers) });
}
