import { z } from 'zod';

/** A private host that workspaces may reach. The host is spelled as a URL spells it, less an IPv6 address's brackets. */
export interface AllowedHost {
  host: string;
  port?: number;
}

export function parseAllowedHost(entry: string): AllowedHost | undefined {
  const isBareIpv6 = /^[\da-f.]*(:[\da-f.]*){2,}$/i.test(entry);
  const [, name, port] = /^(\[[\da-f:.]+\]|[^\s:/@?#*\\]+)(?::(\d+))?$/i.exec(isBareIpv6 ? `[${entry}]` : entry) ?? [];
  if (name === undefined || !URL.canParse(`http://${name}:${port ?? ''}`)) return undefined;
  const host = new URL(`http://${name}`).hostname.replace(/^\[|\]$/g, '');
  return port === undefined ? { host } : { host, port: Number(port) };
}

export const allowHosts = z.string().transform((list, context) =>
  list
    .split(',')
    .map((entry) => entry.trim())
    .filter(Boolean)
    .flatMap((entry) => {
      const allowed = parseAllowedHost(entry);
      if (!allowed) context.addIssue(`has "${entry}", which is not a host or host:port`);
      return allowed ?? [];
    }),
);
