import { runFromSource } from '../../platform/thread-from-source.js';

await runFromSource(new URL('./worker.ts', import.meta.url));
