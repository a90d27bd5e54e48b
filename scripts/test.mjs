import { ensureGenerated } from './stages/index.mjs';

await ensureGenerated();
process.argv.splice(2, 0, 'run');
await import('../node_modules/vitest/vitest.mjs');
