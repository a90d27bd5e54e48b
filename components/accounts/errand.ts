import type { Errand } from '@/lib/services/accounts/single-sign-on';

export const ERRAND_COOKIE = 'millrace.errand';

/** Carries an errand past the OpenID provider. Without one, it clears any that an abandoned attempt left. */
export function keepErrand({ connect, join }: Errand = {}): void {
  const value = connect ? `connect:${connect}` : join ? `join:${encodeURIComponent(join)}` : '';
  const secure = location.protocol === 'https:' ? '; Secure' : '';
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS.
  document.cookie = `${ERRAND_COOKIE}=${value}; Path=/api/auth; Max-Age=${value ? 600 : 0}; SameSite=Lax${secure}`;
}
