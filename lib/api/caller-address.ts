import type { IncomingMessage } from 'node:http';
import ipaddr from 'ipaddr.js';
import type { Settings } from '@/lib/platform/settings';

/** Some proxies add the caller's port. */
const WITH_PORT = /^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/;

/**
 * Who is calling, for limits per visitor. Each proxy appends the address that it saw, so only the last entries of
 * X-Forwarded-For can be believed. An IPv6 caller is known by its /64, since one customer has all of those addresses.
 */
export function callerAddress({ headers, socket }: IncomingMessage, { proxies }: Pick<Settings, 'proxies'>): string {
  const forwarded =
    proxies > 0
      ? String(headers['x-forwarded-for'] ?? '')
          .split(',')
          .slice(-proxies)[0]
      : undefined;
  const text = [forwarded?.trim().replace(WITH_PORT, '$1$2'), socket.remoteAddress].find(
    (candidate) => candidate && ipaddr.isValid(candidate),
  );
  if (!text) return 'unknown';
  const address = ipaddr.process(text);
  return address instanceof ipaddr.IPv6
    ? `${new ipaddr.IPv6([...address.parts.slice(0, 4), 0, 0, 0, 0])}/64`
    : `${address}`;
}
