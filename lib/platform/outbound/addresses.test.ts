import { expect, it } from 'vitest';
import { isListed, isLocalOllamaCall, isPublicAddress } from './addresses';

it.each([
  ...['0.0.0.0', '127.0.0.1', '127.255.0.3', '10.1.2.3', '172.16.0.1', '192.168.1.1', '169.254.169.254'],
  ...['100.64.0.1', '192.0.0.192', '198.18.0.1', '224.0.0.1', '240.0.0.1', '255.255.255.255', '168.63.129.16'],
  ...['::', '::1', 'fe80::1', 'fd00:ec2::254', 'fec0::1', 'ff02::1', '2001:db8::1', '2001::1', '::7f00:1'],
  ...['::ffff:127.0.0.1', '::ffff:a00:1', '64:ff9b::a9fe:a9fe', '64:ff9b:1::1', '2002:7f00:1::'],
])('%s is not public', (address) => {
  expect(isPublicAddress(address)).toBe(false);
});

it.each(['8.8.8.8', '172.32.0.1', '2606:4700::1111', '::ffff:8.8.8.8', '64:ff9b::808:808'])(
  '%s is public',
  (address) => {
    expect(isPublicAddress(address)).toBe(true);
  },
);

it('allows a listed host on its own port, or on any if it names none', () => {
  const list = [{ host: 'db.internal', port: 8080 }, { host: '10.0.0.5' }];
  expect(isListed(list, 'db.internal', 8080)).toBe(true);
  expect(isListed(list, 'db.internal', 8081)).toBe(false);
  expect(isListed(list, 'a.db.internal', 8080)).toBe(false);
  expect(isListed(list, '10.0.0.5', 1)).toBe(true);
});

it.each([
  ['POST', 'http://127.0.0.1:11434/api/chat', true],
  ['GET', 'http://localhost:11434/api/tags', true],
  ['POST', 'http://localhost:11434/v1/chat/completions', true],
  ['POST', 'http://127.0.0.1:11434/api/pull', false],
  ['POST', 'http://127.0.0.1:11434/api/pull?/api/chat', false],
  ['POST', 'http://127.0.0.1:11434/api/pull#/api/chat', false],
  ['POST', 'http://127.0.0.1:11434/api/chat/../create', false],
  ['DELETE', 'http://127.0.0.1:11434/api/delete', false],
  ['POST', 'http://127.0.0.1:11435/api/chat', false],
  ['POST', 'http://10.0.0.1:11434/api/chat', false],
])("%s %s falls under Ollama's exception: %s", (method, url, expected) => {
  expect(isLocalOllamaCall(method, new URL(url))).toBe(expected);
});
