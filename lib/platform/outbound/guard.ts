import { type LookupAddress, lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { MillraceError } from '@/lib/errors';
import type { Settings } from '../settings';
import { isListed, isPublicAddress } from './addresses';

type AllowHosts = Settings['allowHosts'];

function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

/** Judges the very addresses that the socket is given, so a name cannot change its answer after the check. */
export function guardedLookup(url: URL, port: number, allowHosts: AllowHosts): LookupFunction {
  const [host, { hostname }] = [hostOf(url), url];
  const listed = isListed(allowHosts, host, port);
  const permits = (address: string) => listed || isPublicAddress(address) || isListed(allowHosts, address, port);
  const refusal = () =>
    new MillraceError(
      'HOST_NOT_ALLOWED',
      `${hostname} is a private address. To let workflows reach it, the operator adds ${hostname}:${port} to MILLRACE_ALLOW_HOSTS, or to this workspace in the console.`,
    );

  // A literal is never looked up. The URL parser has already brought each spelling of it to one form.
  if (isIP(host) && !permits(host)) throw refusal();
  return (name, options, done) =>
    lookup(name, { ...options, all: true }, (error, answers) => {
      if (error) return done(error, []);
      const permitted = answers.filter(({ address }) => permits(address));
      done(permitted.length > 0 ? null : refusal(), permitted);
    });
}

export async function guardedAddress(host: string, port: number, allowHosts: AllowHosts): Promise<string> {
  const url = URL.parse(`http://${isIP(host) === 6 ? `[${host}]` : host}`);
  if (!url || url.href !== `http://${url.hostname}/`) {
    throw new MillraceError(
      'INVALID_REQUEST',
      `"${host}" is not a host name. Give the name alone, with no port or path.`,
    );
  }
  const find = guardedLookup(url, port, allowHosts);
  return new Promise((resolve, reject) =>
    find(hostOf(url), {}, (error, found) => {
      if (error instanceof MillraceError) return reject(error);
      const answers = found as LookupAddress[];
      const first = answers.find(({ family }) => family === 4) ?? answers[0];
      if (first) resolve(first.address);
      else reject(connectionFailed(host, error));
    }),
  );
}

/** For a connection over which nothing has been asked yet. */
export function connectionFailed(host: string, cause: unknown): MillraceError {
  const reason = cause instanceof Error ? cause.message || ('code' in cause && cause.code) : cause;
  const message = `Could not connect to ${host} (${reason}). Check the address, and that the service is up.`;
  return new MillraceError('CONNECTION_FAILED', message, { transient: true, cause });
}
