import { ensureBuilt } from './stages/index.mjs';

await ensureBuilt();
await import('./serve.mjs');
