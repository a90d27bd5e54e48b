import { ensureBundled } from './stages/index.mjs';

await ensureBundled();
await import('../dist/cli.js');
