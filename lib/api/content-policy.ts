import { randomBytes } from 'node:crypto';

/**
 * Scripts run only with the nonce, or when one that has it loads them. Styles may be inline, as React Flow and
 * CodeMirror write them; since no other host can be reached, a style can carry nothing away.
 */
const strict = (nonce: string) => ({
  'default-src': ["'self'"],
  'script-src': [`'nonce-${nonce}'`, "'strict-dynamic'"],
  'style-src': ["'self'", "'unsafe-inline'"],
  'img-src': ["'self'", 'data:', 'blob:'],
  'media-src': ["'self'", 'blob:'],
  'font-src': ["'self'", 'data:'],
  'object-src': ["'none'"],
  'base-uri': ["'none'"],
  'form-action': ["'self'"],
  'frame-ancestors': ["'none'"],
});

/** What a public page may replace. Scripts are not among them. */
type Allowances = Partial<Record<'frame-ancestors' | 'img-src', string[]>>;

/** A source that a tenant wrote cannot begin another directive, or another policy. */
const isOneSource = (source: string) => /^[!-~]+$/.test(source) && !/[;,]/.test(source);

/** The security headers of one page, and the nonce for its scripts. */
export function pageHeaders(allowances: Allowances = {}) {
  const nonce = randomBytes(18).toString('base64');
  const policy = Object.entries({ ...strict(nonce), ...allowances })
    .map(([directive, sources]) => `${directive} ${sources.filter(isOneSource).join(' ') || "'none'"}`)
    .join('; ');
  const headers = {
    'content-security-policy': policy,
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'same-origin',
  };
  return { nonce, headers };
}
