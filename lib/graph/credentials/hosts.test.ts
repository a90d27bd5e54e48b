import { expect, it } from 'vitest';
import { covers, hostList, hostOf } from './hosts';

it.each([
  ['API.Example.com', 'api.example.com'],
  ['https://api.example.com:443/v1?a=1', 'api.example.com'],
  ['http://example.com', 'example.com:80'],
  [' *.example.com:8443 ', '*.example.com:8443'],
  ['żółw.example', 'xn--w-uga1v8h.example'],
  ['[::1]:8080', '[::1]:8080'],
  ['*', '*'],
])('reads the host %j as %j', (given, entry) => expect(hostList.parse([given])).toEqual([entry]));

it.each(['', 'two words', 'a*.example.com', '*example.com', 'example.*', '*.*'])('refuses the host %j', (given) =>
  expect(hostList.safeParse([given]).success).toBe(false),
);

it.each([
  ['https://api.example.com/a', true],
  ['https://a.b.example.org', true],
  ['http://localhost:8080', true],
  ['http://api.example.com', false],
  ['http://api.example.com:443', false],
  ['https://api.example.com:8443', false],
  ['https://api.example.com.example.net', false],
  ['https://api.example.com@example.net', false],
  ['https://example.org', false],
  ['https://notexample.org', false],
])('covers %s: %s', (url, covered) =>
  expect(covers(['api.example.com', '*.example.org', 'localhost:8080'], hostOf(new URL(url)))).toBe(covered),
);
