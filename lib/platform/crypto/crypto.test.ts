import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { describeOnBothDatabases } from '@/tests/support/database';
import { openPlatform } from '..';
import { hashPassword, hashToken, newToken, seal, unseal, verifyPassword } from '.';
import { findVaultKey } from './vault-key';

it('opens a sealed secret only with its key, in its place and undamaged', () => {
  const key = randomBytes(32);
  const sealed = seal(key, 'pässword', 'ws/NAME');
  expect(unseal(key, sealed, 'ws/NAME')).toBe('pässword');
  expect(unseal(key, seal(key, '', ''), '')).toBe('');
  expect(seal(key, 'pässword', 'ws/NAME')).not.toBe(sealed);
  expect(() => unseal(randomBytes(32), sealed, 'ws/NAME')).toThrow('cannot be read');
  expect(() => unseal(key, sealed, 'other/NAME')).toThrow('cannot be read');
  expect(() => unseal(key, sealed.slice(0, -4), 'ws/NAME')).toThrow('cannot be read');
});

it('accepts only the password that was hashed, however its accents are composed', async () => {
  const stored = await hashPassword('caf\u00e9 au lait');
  expect(await verifyPassword('cafe\u0301 au lait', stored)).toBe(true);
  expect(await verifyPassword('cafe au lait', stored)).toBe(false);
  expect(await verifyPassword('', '')).toBe(false);
});

it('makes tokens that differ, and stores them as SHA-256', () => {
  expect(newToken()).not.toBe(newToken());
  expect(hashToken('abc')).toBe('ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
});

async function keysOf(env) {
  const platform = await openPlatform(env);
  const { secret } = await findVaultKey(platform.settings, platform.database.sql).finally(platform.close);
  return { vault: secret, session: platform.keys.session };
}

describeOnBothDatabases('keys', (fresh) => {
  it('are made once, for this user alone, even when first starts race', async () => {
    const env = await fresh();
    const [first, ...others] = await Promise.all([1, 2, 3].map(() => keysOf(env)));
    expect([...others, await keysOf(env)]).toEqual([first, first, first]);
    const modes = ['', 'vault.key', 'session.key'].map(
      (name) => statSync(join(env.MILLRACE_DATA_DIR, name)).mode & 0o777,
    );
    expect(modes).toEqual([0o700, 0o600, 0o600]);
  });

  it('stop the start when the vault key is lost, until it is given again', async () => {
    const env = await fresh();
    const keys = await keysOf(env);
    const path = join(env.MILLRACE_DATA_DIR, 'vault.key');
    const secret = readFileSync(path, 'utf8');
    rmSync(path);

    await expect(keysOf(env)).rejects.toMatchObject({ code: 'VAULT_KEY_MISSING' });
    await expect(keysOf({ ...env, MILLRACE_VAULT_KEY: newToken() })).rejects.toMatchObject({
      code: 'VAULT_KEY_MISMATCH',
    });
    expect(await keysOf({ ...env, MILLRACE_VAULT_KEY: secret })).toEqual(keys);
    expect(existsSync(path)).toBe(false);
  });
});
