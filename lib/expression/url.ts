import { MillraceError } from '../errors';
import { asText } from '../json';
import type { Evaluate } from './bindings';
import { excerpt } from './errors';
import { spendOnText } from './fuel';
import { percentEncode } from './globals';
import type { Template } from './template';

// These follow the WHATWG URL parser, which drops tabs and line breaks, and takes `\` for `/` and `%2e` for a dot.
const IGNORED = /[\t\n\r]/g;
const SCHEME = /^[a-z][a-z0-9+.-]*:[/\\]+/i;
const HOST_END = /[/\\?#]/;
const DOT_SEGMENT = /(?<=[/\\])(?:\.|%2e){1,2}(?=[/\\]|\s*$)/gi;

const LABEL = /^[\p{L}\p{N}_-]*$/u;
const LABELS = /^[\p{L}\p{N}_.-]*$/u;
const WHOLE_HOST = /^(?:[\p{L}\p{N}_.-]+|\[[0-9a-f:.]+\])(?::\d+)?(?=[/?#]|$)/iu;
/** Text that names a domain by itself, so that whatever comes before it is one of its subdomains. */
const DOMAIN = /\.[^.:]+\.[^.:]/;

// The value is never quoted: it may be a secret.
function refuse(source: string, problem: string): MillraceError {
  return new MillraceError('INVALID_URL', `In the URL, ${excerpt(source)} ${problem}`);
}

/** A value that brings its own `/`, `?` and `%` escapes. */
function asPath(value: string): string {
  return value.replace(/[^\w\-.~!$&'()*+,;=:@/?#%]+/g, (run) => percentEncode(run));
}

function afterFinishedHost(value: string, suffix: string, source: string): string {
  if (/^[/?#]/.test(value) || (value === '' && suffix === '')) return asPath(value);
  throw refuse(source, 'follows the host, so its value must start with / or ?.');
}

/** A value between `prefix` and `suffix`, the text that the host part has before and after it. */
function inHost(value: string, prefix: string, suffix: string, source: string): string {
  if (suffix.includes('@')) return percentEncode(value);
  const host = prefix.slice(prefix.lastIndexOf('@') + 1);
  if (host.endsWith(':')) {
    if (/^\d+$/.test(value)) return value;
    throw refuse(source, 'is the port, so its value must be a number.');
  }
  if (host === '' && suffix === '') {
    const whole = WHOLE_HOST.exec(value)?.[0];
    if (whole) return whole + asPath(value.slice(whole.length));
    throw refuse(source, 'is the host, so its value must be a host name such as api.example.com.');
  }
  const anchored = DOMAIN.test(suffix);
  const unfinished = /(?:^|[._-])$/.test(host) || (suffix !== '' && !/[.:]/.test(host));
  if (!anchored && !unfinished) return afterFinishedHost(value, suffix, source);
  const dots = anchored || /^(?:[^.]+\.)?$/.test(host);
  if ((dots ? LABELS : LABEL).test(value) && (anchored || value !== '')) return value;
  throw refuse(source, `is part of the host, so its value may hold only letters, digits${dots ? ', dots' : ''} and -.`);
}

interface Insertion {
  start: number;
  end: number;
  source: string;
}

function refuseDotSegments(url: string, insertions: Insertion[]): void {
  const [path = ''] = url.split(/[?#]/, 1);
  for (const { 0: segment, index } of path.matchAll(DOT_SEGMENT)) {
    const cause = insertions.find(({ start, end }) => start <= index + segment.length && end >= index);
    if (cause) throw refuse(cause.source, 'makes a path segment of "." or "..", which would lead to another path.');
  }
}

/** A value's place depends on the base URL and on the values before it, so it is found as the URL grows. */
export function compileUrl<C>(template: Template<C>): Evaluate<C> {
  const head = template.head.replace(IGNORED, '').trimStart();
  let suffix = '';
  const slots = template.slots
    .toReversed()
    .map(({ read, source, tail: literal }) => {
      const tail = literal.replace(IGNORED, '');
      const end = tail.search(HOST_END);
      suffix = end < 0 ? tail + suffix : tail.slice(0, end);
      return { read, source, tail, suffix: suffix.trimEnd() };
    })
    .reverse();
  const base = head === '' ? slots.shift() : undefined;

  return (context) => {
    const start = base ? asText(base.read(context)).replace(IGNORED, '').trim() : '';
    let url = base ? start + base.tail : head;
    const insertions: Insertion[] = [];
    for (const { read, source, tail, suffix } of slots) {
      const value = asText(read(context));
      spendOnText(url.length + value.length + suffix.length);
      const followsBase = url.length === start.length;
      const rest = url.replace(SCHEME, '');
      let text: string;
      if (!HOST_END.test(rest)) {
        text = followsBase ? afterFinishedHost(value, suffix, source) : inHost(value, rest, suffix, source);
      } else {
        const continuesBase = followsBase && /^[/?]/.test(value) && !/[?#]|\/$/.test(rest);
        text = continuesBase ? asPath(value) : percentEncode(value);
      }
      insertions.push({ start: url.length, end: url.length + text.length, source });
      url += text + tail;
    }
    if (insertions.length > 0) refuseDotSegments(url, insertions);
    return url;
  };
}
