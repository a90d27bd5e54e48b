import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { ROOT } from './run.mjs';

/**
 * Bundles `{ name: source file }` into `dist/name.js`, and gives the names of the files that it wrote. Libraries go in
 * too, since one file loads faster than thousands. Only those that stay outside are `dependencies` in package.json.
 */
export async function bundle(entryPoints, alias = {}) {
  // Unless it is stopped, esbuild's process keeps its memory for as long as the server runs.
  const { build, stop } = await import('esbuild');
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints,
    alias,
    outdir: 'dist',
    // Chunks lie beside the entries, so that any of them finds the sandbox's worker next to itself.
    chunkNames: 'chunk-[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    sourcemap: true,
    sourcesContent: false,
    external: [
      'better-sqlite3',
      'pg-native',
      'next',
      'playwright-core',
      'tesseract.js',
      'usearch',
      '@jitl/quickjs-wasmfile-release-sync',
    ],
    // Bundled CommonJS still calls require() for Node's own modules.
    banner: {
      js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
    },
    write: false,
  }).finally(stop);
  // A running server may load a chunk at any moment, so files are replaced whole and old chunks stay.
  for (const { path, contents } of outputFiles) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.partial`, contents);
    renameSync(`${path}.partial`, path);
  }
  return outputFiles.map(({ path }) => basename(path));
}
