import { z } from 'zod';
import { MillraceError } from '@/lib/errors';

export const ANY_HOST = '*';

const ENTRY = /^(\*\.)?([a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:.]+\])(:\d+)?$/;

/** As a list of hosts names it. HTTPS on its usual port is the only address that goes without a port. */
export function hostOf({ protocol, hostname, port }: URL): string {
  return protocol === 'https:' && !port ? hostname : `${hostname}:${port || 80}`;
}

/** A whole address may be pasted. Of what is no host, the text comes back for the schema to refuse. */
function normalised(text: string): string {
  const [, scheme = 'https://', wildcard = '', rest] = /^(https?:\/\/)?(\*\.)?(.*)$/is.exec(text.trim()) ?? [];
  const url = rest === ANY_HOST ? null : URL.parse(scheme + rest);
  return url ? wildcard + hostOf(url) : text.trim();
}

export const hostList = z
  .array(
    z
      .string()
      .max(2000)
      .overwrite(normalised)
      .refine(
        (entry) => entry === ANY_HOST || ENTRY.test(entry),
        'Write a host, such as api.example.com, *.example.com or example.com:8080',
      ),
  )
  .min(1, 'Name at least one host, or * for any')
  .max(50)
  .describe('Where it may be sent: `api.example.com` (HTTPS only), `*.example.com`, `host:port`, or `*` for anywhere.');

/** `host` may itself begin with a wildcard, and is then covered only by one that is at least as wide. */
export function covers(hosts: readonly string[], host: string): boolean {
  return hosts.some((entry) => entry === host || (entry.startsWith('*') && host.endsWith(entry.slice(1))));
}

export function notMeantFor(name: string, hosts: readonly string[], place: string): MillraceError {
  const message = `The credential ${name} is limited to ${hosts.join(', ')}, so it was not sent to ${place}. Correct the address, or change its hosts under Credentials.`;
  return new MillraceError('CREDENTIAL_HOST_REFUSED', message);
}

/** An address that cannot be parsed passes, since nothing can be sent to it. None is quoted: it may hold the secret. */
export function confine(name: string, hosts: readonly string[], address: string | URL): void {
  const url = URL.parse(address);
  if (url && !covers(hosts, hostOf(url)))
    throw notMeantFor(
      name,
      hosts,
      url.protocol === 'http:' && !url.port ? 'an http:// address' : 'another host or port',
    );
}
