import ipaddr from 'ipaddr.js';
import type { Settings } from '../settings';

const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');
const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');
/** Azure serves its machines' configuration from this address, which lies in no reserved range. */
const AZURE_HOST_SERVICES = '168.63.129.16';

/** An IPv6 address that only wraps an IPv4 one is judged as that. */
function unwrap(text: string): ipaddr.IPv4 | ipaddr.IPv6 {
  const address = ipaddr.parse(text);
  const wraps = address instanceof ipaddr.IPv6 && (address.isIPv4MappedAddress() || address.match(NAT64));
  return wraps ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}

export function isPublicAddress(text: string): boolean {
  const address = unwrap(text);
  if (address.range() !== 'unicast') return false;
  return address instanceof ipaddr.IPv6 ? address.match(GLOBAL_IPV6) : address.toString() !== AZURE_HOST_SERVICES;
}

export function isListed(allowHosts: Settings['allowHosts'], host: string, port: number): boolean {
  return allowHosts.some((entry) => entry.host === host && (entry.port ?? port) === port);
}

export const OLLAMA_ADDRESS = 'http://127.0.0.1:11434';

const OLLAMA_ORIGINS = new Set([OLLAMA_ADDRESS, 'http://localhost:11434', 'http://[::1]:11434']);
/** Not the endpoints that pull, create or delete the operator's models. */
const MODEL_ENDPOINTS = new Set([
  'POST /api/chat',
  'POST /api/embed',
  'GET /api/tags',
  'POST /v1/chat/completions',
  'POST /v1/embeddings',
  'GET /v1/models',
]);

export function isLocalOllamaCall(method: string, { origin, pathname }: URL): boolean {
  return OLLAMA_ORIGINS.has(origin) && MODEL_ENDPOINTS.has(`${method} ${pathname}`);
}
