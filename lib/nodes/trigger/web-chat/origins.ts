import type { Finding } from '@/lib/graph/problems';
import type { JsonObject } from '@/lib/json';

const WILDCARD = /^(https?:\/\/)\*\./i;

/** As a browser would write it, so that capitals, a default port and a last slash make no difference. */
function originOf(pattern: string): string | undefined {
  const address = pattern.trim().replace(WILDCARD, '$1');
  if (!/^https?:\/\/[^/?#@*]+\/?$/i.test(address)) return undefined;
  try {
    return new URL(address).origin;
  } catch {
    return undefined;
  }
}

/** A pattern is an origin, one whose host begins with `*.` for its subdomains, or `*`. */
export function isAmong(origin: string, patterns: string[]): boolean {
  return patterns.some((pattern) => {
    if (pattern.trim() === '*') return true;
    const allowed = originOf(pattern);
    if (!allowed || !WILDCARD.test(pattern.trim())) return origin === allowed;
    const [scheme, host] = allowed.split('//');
    return origin.startsWith(`${scheme}//`) && origin.endsWith(`.${host}`);
  });
}

export function checkOrigins(config: JsonObject, field: string): Finding[] {
  const written = Array.isArray(config[field]) ? config[field].map(String) : [];
  return written
    .filter((pattern) => !['', '*'].includes(pattern.trim()) && !originOf(pattern))
    .map((pattern) => ({
      code: 'INVALID_PARAMETER',
      field,
      message: `"${pattern}" is not a site. Write it as https://example.com, with no path.`,
    }));
}
