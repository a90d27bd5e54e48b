import { ensureBench } from './stages/index.mjs';

await ensureBench();
await import('../dist/bench.js');
