/** What next-auth needs from the server. Next.js bundles its own modules, so only `globalThis` is shared with it. */
export interface SessionBridge {
  secret: string;
  publicUrl: string | undefined;
  /** Refusals are values, because `instanceof` fails across the border. */
  verify(form: unknown): Promise<{ id: string; name: string; email: string } | 'credentials' | 'too_many_attempts'>;
}

declare global {
  var millraceSessions: SessionBridge | undefined;
}

/** The cookie that next-auth writes and the API reads. Its name is also the salt of its encryption. */
export function sessionCookie(publicUrl: string | undefined) {
  const secure = publicUrl?.startsWith('https:') ?? false;
  return { name: `${secure ? '__Host-' : ''}millrace.session`, secure };
}
