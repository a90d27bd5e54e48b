import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { Agent, type Dispatcher, Pool } from 'undici';
import { MillraceError } from '@/lib/errors';
import type { Settings } from '../settings';
import { isListed, isPublicAddress } from './addresses';

const CONNECT_TIMEOUT_MS = 10_000;

export interface Pools {
  guarded: Dispatcher;
  /** Apart from the rest, so that no other request can inherit one of its connections. */
  localOllama: Dispatcher;
}

/** Judges the very addresses that the socket is given, so a name cannot change its answer after the check. */
function guardedLookup({ hostname, port: written, protocol }: URL, allowHosts: Settings['allowHosts']): LookupFunction {
  const host = hostname.replace(/^\[|\]$/g, '');
  const port = Number(written || (protocol === 'https:' ? 443 : 80));
  const listed = isListed(allowHosts, host, port);
  const permits = (address: string) => listed || isPublicAddress(address) || isListed(allowHosts, address, port);
  const refusal = () =>
    new MillraceError(
      'HOST_NOT_ALLOWED',
      `${hostname} is a private address. To let workflows reach it, the operator adds ${hostname}:${port} to MILLRACE_ALLOW_HOSTS.`,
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

export function openPools(allowHosts: Settings['allowHosts']): Pools {
  // Each request has one deadline of its own. A pool opens as many connections as there are requests.
  const options = { headersTimeout: 0, bodyTimeout: 0, allowH2: false };
  const connect = { timeout: CONNECT_TIMEOUT_MS, autoSelectFamily: true };
  const factory = (origin: string | URL) =>
    new Pool(origin, { ...options, connect: { ...connect, lookup: guardedLookup(new URL(origin), allowHosts) } });
  return { guarded: new Agent({ factory }), localOllama: new Agent({ ...options, connect }) };
}
