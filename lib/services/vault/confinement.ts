// Holds each `${credential.NAME}` to its hosts, by every way that a resolved config can leave Millrace.
import querystring from 'node:querystring';
import { accessOf, chainOf, isOwn, type ModelConfig } from '@/lib/ai/endpoint';
import type { McpServer } from '@/lib/ai/mcp/types';
import { ANY_HOST, confine, notMeantFor } from '@/lib/graph/credentials/hosts';
import type { Outbound, OutboundRequest } from '@/lib/platform/outbound';
import type { Carried } from '@/lib/platform/secrets';

type Limited = Pick<Carried, 'name' | 'hosts'>;

export function confineAll(carried: Limited[], address: string | URL): void {
  for (const { name, hosts } of carried) confine(name, hosts, address);
}

/** Servers that share an address tell their sites apart by the Host header, so it counts as another host. */
export function confineRequest(carried: Limited[], { url, headers = {} }: OutboundRequest): void {
  confineAll(carried, url);
  const limited = carried.find(({ hosts }) => !hosts.includes(ANY_HOST));
  if (limited && Object.keys(headers).some((name) => name.toLowerCase() === 'host'))
    throw notMeantFor(limited.name, limited.hosts, 'the site that a Host header names');
}

/** A redirect is held to the hosts as well, since its address may repeat a part of the request. */
export function confinedRequest(carried: Carried[], request: OutboundRequest): OutboundRequest {
  confineRequest(carried, request);
  const admitRedirect = (url: URL) => {
    request.admitRedirect?.(url);
    confineAll(carried, url);
  };
  return { ...request, admitRedirect };
}

/** For a step whose own config holds credentials. Its model calls carry those of the model instead. */
export function confinedOutbound(carried: Carried[], outbound: Outbound): Outbound {
  return {
    ...outbound,
    request: async (request) => outbound.request(request.modelCall ? request : confinedRequest(carried, request)),
  };
}

export function confineServer(carried: Carried[], server: McpServer): McpServer {
  const { url, command } = server;
  const [first] = carried;
  if (first && command) throw notMeantFor(first.name, first.hosts, 'a program, which could send it anywhere');
  if (url) confineAll(carried, url);
  return server;
}

/** Each model of the chain has an address of its own. A credential that is found in none counts as sent to all. */
export function confineModel(carried: Carried[], config: ModelConfig): void {
  for (const credential of carried) {
    const chain = chainOf(config);
    const holds = (text: unknown) =>
      typeof text === 'string' && [text, querystring.unescape(text)].some((form) => form.includes(credential.value));
    const holders = chain.filter((endpoint) => Object.values(endpoint).some(holds));
    const targets = (holders.length > 0 ? holders : chain).filter(isOwn);
    for (const endpoint of targets) confineAll([credential], accessOf(endpoint).baseUrl);
  }
}
