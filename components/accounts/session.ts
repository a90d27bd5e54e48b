import { signIn } from 'next-auth/react';
import type { Errand } from '@/lib/services/accounts/single-sign-on';
import { ApiError, api } from '../api/client';
import { keepErrand } from './errand';
import { returnUrl } from './return-path';

/** By the codes that next-auth passes on. */
const REFUSALS = new Map([
  ['WRONG_PASSWORD', 'The e-mail address or the password is wrong.'],
  ['TOO_MANY_ATTEMPTS', 'There were too many attempts. Wait a few minutes and try again.'],
  [
    'ADDRESS_NOT_VERIFIED',
    'Your provider has not verified your e-mail address. Sign in with a password, and connect single sign-on in Settings.',
  ],
  [
    'EMAIL_TAKEN',
    'An account with your address exists, and is not connected to this sign-on. Sign in with its password, and connect single sign-on in Settings.',
  ],
  ['SIGN_UP_CLOSED', 'You have no account here, and sign-up is closed. Ask for an invitation, and open its link.'],
  ['IDENTITY_TAKEN', 'That sign-on is connected to another account.'],
  ['WRONG_ADDRESS', 'The invitation is for another e-mail address than your provider gave.'],
  ['INVALID_LINK', 'The link has been used or has expired.'],
]);

export const refusalOf = (code = '') =>
  REFUSALS.get(code) ?? 'Signing in failed. Try again; if it keeps failing, the server’s log says why.';

/** When the server is away, next-auth leaves the page for one of its own, and what was typed is lost. */
const reachServer = () => api.get('/instance');

export async function signInWith({ email, password }: { email: string; password: string }): Promise<void> {
  await reachServer();
  const result = await signIn('credentials', { email, password, redirect: false, redirectTo: '/' });
  if (!result?.ok || result.error)
    throw new ApiError(401, { code: 'SIGN_IN_FAILED', message: refusalOf(result?.code) });
}

/** Signs in and leaves for the app. */
export async function startSession(account: { email: string; password: string }, to?: string): Promise<void> {
  await signInWith(account);
  location.replace(to ?? returnUrl(location.href));
}

/** Leaves for the OpenID provider. */
export async function signOn(redirectTo: string, errand?: Errand): Promise<void> {
  await reachServer();
  keepErrand(errand);
  await signIn('oidc', { redirectTo });
}
