import { MillraceError } from '@/lib/errors';
import type { JsonObject } from '@/lib/json';
import { storable } from '@/lib/nodes/knowledge/shapes';

export interface Identity {
  subject: string;
  /** How members see the visitor. */
  label: string;
  context: JsonObject;
}

const refusal = (message: string) =>
  new MillraceError('UNAUTHORIZED', message, { details: { field: 'x-visitor-identity' } });

/** Reads a JWT that the host's own server signed with the channel's secret. */
export async function verifyIdentity(token: string, secret: string): Promise<Identity> {
  const { verify } = await import('hono/jwt');
  // The signer's clock may be ahead of this one.
  const {
    exp,
    iat: _,
    nbf: __,
    ...context
  } = await verify(token, secret, { alg: 'HS256', iat: false }).catch((error) => {
    throw refusal(
      error.name === 'JwtTokenExpired'
        ? 'Your sign-in has expired. Reload the page.'
        : 'Your sign-in could not be verified. Reload the page.',
    );
  });
  const { sub, name, email } = context;
  if (exp === undefined || !((typeof sub === 'string' && sub !== '') || typeof sub === 'number'))
    throw refusal('The signed identity needs the claims "sub" and "exp".');
  const label = [name, email].find((claim) => typeof claim === 'string' && claim !== '') ?? sub;
  return { subject: `${sub}`, label: storable(`${label}`.slice(0, 200)), context };
}
