import { ensureBundled } from './stages/index.mjs';

await ensureBundled();
process.argv.splice(2, 0, 'run');
await import('../node_modules/vitest/vitest.mjs');
