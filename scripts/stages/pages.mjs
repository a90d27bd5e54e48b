import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from './run.mjs';

/** Builds the pages into `.next`, which can then be served from any folder. */
export async function buildPages() {
  await run(process.execPath, ['node_modules/next/dist/bin/next', 'build'], {
    NODE_ENV: 'production',
    NEXT_TELEMETRY_DISABLED: '1',
  });
  // Next.js records the folder that it built in. It does not use that to serve, and a package should not give it away.
  const record = join(ROOT, '.next/required-server-files.json');
  writeFileSync(record, readFileSync(record, 'utf8').replaceAll(JSON.stringify(ROOT), '"."'));
}
