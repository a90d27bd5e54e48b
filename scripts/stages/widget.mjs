import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './run.mjs';

/** Bundles the chat widget and its styles into one script, `dist/widget.js`. */
export async function bundleWidget() {
  const { build, stop } = await import('esbuild');
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['components/widget/embed.tsx'],
    outdir: 'dist',
    bundle: true,
    minify: true,
    legalComments: 'none',
    format: 'iife',
    target: ['chrome123', 'firefox128', 'safari18'],
    alias: { react: 'preact/compat', 'react-dom': 'preact/compat' },
    write: false,
  }).finally(stop);
  const output = (extension) => outputFiles.find(({ path }) => path.endsWith(extension)).text;
  // A host page may have any encoding, so the script is all ASCII, as esbuild writes it.
  const script = `{const STYLES=${JSON.stringify(output('.css').trim())};${output('.js')}}`;
  const path = join(ROOT, 'dist/widget.js');
  mkdirSync(join(ROOT, 'dist'), { recursive: true });
  writeFileSync(`${path}.partial`, script);
  renameSync(`${path}.partial`, path);
}
