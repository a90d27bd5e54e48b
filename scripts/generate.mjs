import { ensureGenerated } from './stages/index.mjs';

await ensureGenerated();
