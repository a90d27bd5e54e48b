import { ensureBuilt } from './stages/index.mjs';

await ensureBuilt();
