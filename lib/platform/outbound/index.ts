import { MillraceError, UnansweredError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Settings } from '../settings';
import { isLocalOllamaCall } from './addresses';
import { exchange, type Hop } from './exchange';
import { guardedAddress } from './guard';
import { firstHop, isRead, nextHop } from './hops';
import type { Pools } from './pools';
import type { Outbound, OutboundRequest, OutboundResponse } from './types';

export { OLLAMA_ADDRESS } from './addresses';
export { readBody } from './body';
export { asWebResponse, guardedFetch } from './fetch';
export { connectionFailed } from './guard';
export { isRead } from './hops';
export { excerpt, isTransientStatus, retryAfterMs } from './status';
export type { Outbound, OutboundRequest, OutboundResponse, PiecedBody } from './types';

async function follow(
  { guarded }: Pools,
  first: Hop,
  answer: OutboundResponse,
  request: OutboundRequest,
): Promise<OutboundResponse> {
  let [hop, response] = [first, answer];
  try {
    for (let count = 0, next = nextHop(hop, response); next; next = nextHop(hop, response)) {
      if (request.modelCall && next.url.origin !== first.url.origin) break;
      request.admitRedirect?.(next.url);
      if (++count > LIMITS.redirects) {
        const message = `${first.url.host} redirected more than ${LIMITS.redirects} times.`;
        throw new MillraceError('TOO_MANY_REDIRECTS', message);
      }
      response.body.destroy();
      hop = next;
      response = await exchange(guarded, hop);
    }
    return response;
  } catch (error) {
    response.body.destroy();
    // The write itself arrived, so the failure of a later hop is no reason to repeat it.
    const afterWrite = !isRead(first.method) && error instanceof MillraceError;
    throw afterWrite ? new UnansweredError(error.code, error.message, error) : error;
  }
}

export function createOutbound({ allowHosts }: Pick<Settings, 'allowHosts'>): Outbound & { close(): Promise<void> } {
  let opening: Promise<Pools> | undefined;
  return {
    async request(request) {
      opening ??= import('./pools').then(({ openPools }) => openPools(allowHosts));
      const pools = await opening;
      const hop = firstHop(request);
      const exempt = request.modelCall && isLocalOllamaCall(hop.method, hop.url);
      const answer = await exchange(exempt ? pools.localOllama : pools.guarded, hop);
      return request.keepRedirect ? answer : follow(pools, hop, answer, request);
    },
    addressOf: (host, port) => guardedAddress(host, port, allowHosts),
    async close() {
      const pools = await opening;
      await Promise.all([pools?.guarded.destroy(), pools?.localOllama.destroy()]);
    },
  };
}

/**
 * One guard for each list of private hosts. An address is judged when a connection opens, so a connection may be
 * used again only by those who have the same list.
 */
export function createGuards({ allowHosts: everyones }: Pick<Settings, 'allowHosts'>) {
  const guards = new Map<string, ReturnType<typeof createOutbound>>();
  return {
    reaching(more: Settings['allowHosts']): Outbound {
      const key = JSON.stringify(more);
      const guard = guards.get(key) ?? createOutbound({ allowHosts: [...everyones, ...more] });
      guards.set(key, guard);
      return guard;
    },
    close: () => Promise.all([...guards.values()].map((guard) => guard.close())),
  };
}
