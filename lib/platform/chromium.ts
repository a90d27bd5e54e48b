import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

export interface Chromium {
  path: string;
  sandbox: boolean;
}

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** The browser that the setting names, or else the first on the PATH. */
export function findChromium(named: string | undefined, searchPath = '', sandbox = true): Chromium | undefined {
  const folders = searchPath.split(delimiter).filter(isAbsolute);
  const path = named ?? NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  // Chromium does not start as root with its sandbox.
  return path === undefined ? undefined : { path, sandbox: sandbox && process.getuid?.() !== 0 };
}
