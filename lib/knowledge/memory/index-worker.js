// The build puts worker.ts, bundled, under this name. Run from source, as in tests, a thread cannot load TypeScript.
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';
import { build } from 'esbuild';

const entryPoints = [fileURLToPath(new URL('./worker.ts', import.meta.url))];
const { outputFiles } = await build({
  entryPoints,
  bundle: true,
  platform: 'node',
  external: ['usearch'],
  write: false,
});
compileFunction(outputFiles[0].text, ['require'])(createRequire(import.meta.url));
