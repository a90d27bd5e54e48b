// @ts-check
// The build puts each thread's script, bundled, beside the server. Run from source, as in tests, a thread cannot load
// TypeScript, so a file of the bundle's name calls this.
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';
import { build } from 'esbuild';

export async function runFromSource(/** @type {URL} */ script) {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(script)],
    bundle: true,
    platform: 'node',
    external: ['better-sqlite3', 'usearch'],
    write: false,
  });
  for (const { text } of outputFiles) compileFunction(text, ['require'])(createRequire(import.meta.url));
}
