import { join } from 'node:path';
import type { Database } from '../database';
import type { Settings } from '../settings';
import { readOrCreateKeyFile, SESSION_KEY_FILE } from './key-file';
import { openVaultCipher, type VaultCipher } from './vault-key';

export interface Keys {
  vault: VaultCipher;
  /** The secret of sign-in cookies. */
  session: string;
}

/** Keys come from the settings, or else from files in the data folder that the first start makes. */
export async function loadKeys(settings: Settings, { sql }: Database): Promise<Keys> {
  return {
    vault: await openVaultCipher(settings, sql),
    session: settings.sessionKey ?? (await readOrCreateKeyFile(join(settings.dataDir, SESSION_KEY_FILE))),
  };
}
