import { Agent, type Dispatcher, Pool } from 'undici';
import type { Settings } from '../settings';
import { guardedLookup } from './guard';

const CONNECT_TIMEOUT_MS = 10_000;

export interface Pools {
  guarded: Dispatcher;
  /** Apart from the rest, so that no other request can inherit one of its connections. */
  localOllama: Dispatcher;
}

export function openPools(allowHosts: Settings['allowHosts']): Pools {
  // Each request has one deadline of its own. A pool opens as many connections as there are requests.
  const options = { headersTimeout: 0, bodyTimeout: 0, allowH2: false };
  const connect = { timeout: CONNECT_TIMEOUT_MS, autoSelectFamily: true };
  const factory = (origin: string | URL) => {
    const url = new URL(origin);
    const lookup = guardedLookup(url, Number(url.port || (url.protocol === 'https:' ? 443 : 80)), allowHosts);
    return new Pool(origin, { ...options, connect: { ...connect, lookup } });
  };
  return { guarded: new Agent({ factory }), localOllama: new Agent({ ...options, connect }) };
}
