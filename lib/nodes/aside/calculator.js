// Starts the calculator from source, as tests do. The build puts main.ts under this name.
import { resolve } from 'node:path';
import { createJiti } from 'jiti';

await createJiti(import.meta.url, { alias: { '@': resolve(import.meta.dirname, '../../..') } }).import('./main.ts');
