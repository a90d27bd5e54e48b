/** `starttls` fails unless the server upgrades the connection. */
export const SMTP_SECURITIES = ['starttls', 'tls', 'off'] as const;

export interface SmtpServer {
  host: string;
  port: number;
  security: (typeof SMTP_SECURITIES)[number];
  user?: string;
  password?: string;
}

/** Reads `smtp://user:password@host:587`, with `?tls=off` for none, or `smtps://…`. Gives nothing for any other text. */
export function parseSmtpUrl(text: string): SmtpServer | undefined {
  try {
    const { protocol, hostname, port, username, password, pathname, search } = new URL(text);
    const forms = { 'smtp:': 'starttls', 'smtp:?tls=off': 'off', 'smtps:': 'tls' } as const;
    const security = forms[(protocol + search) as keyof typeof forms] as SmtpServer['security'] | undefined;
    if (!security || !hostname || pathname.length > 1) return undefined;
    return {
      host: hostname.replace(/^\[|\]$/g, ''),
      port: Number(port || { starttls: 587, tls: 465, off: 25 }[security]),
      security,
      ...(username && { user: decodeURIComponent(username), password: decodeURIComponent(password) }),
    };
  } catch {
    return undefined;
  }
}
