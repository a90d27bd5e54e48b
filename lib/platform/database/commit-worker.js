import { runFromSource } from '../thread-from-source.js';

await runFromSource(new URL('./sqlite-commit-worker.ts', import.meta.url));
