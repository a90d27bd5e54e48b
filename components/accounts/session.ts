import { signIn } from 'next-auth/react';
import { ApiError, api } from '../api/client';
import { returnUrl } from './return-path';

function refusal(code: string | undefined): string {
  if (code === 'WRONG_PASSWORD') return 'The e-mail address or the password is wrong.';
  if (code === 'TOO_MANY_ATTEMPTS')
    return 'There were too many attempts for this address. Wait a few minutes and try again.';
  return 'Signing in failed. Try again; if it keeps failing, the server’s log says why.';
}

/** Signs in and leaves for the app. */
export async function startSession({ email, password }: { email: string; password: string }): Promise<void> {
  // When the server is away, next-auth leaves the page for one of its own, and what was typed is lost.
  await api.get('/instance');
  const result = await signIn('credentials', { email, password, redirect: false });
  if (!result?.ok || result.error) throw new ApiError(401, { code: 'SIGN_IN_FAILED', message: refusal(result?.code) });
  location.replace(returnUrl(location.href));
}
