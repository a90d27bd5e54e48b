import { expect, test } from 'vitest';
import { catalogue } from '@/lib/nodes/catalogue';
import { nodeReference } from './node-reference';

test('docs/nodes.md agrees with the definitions, or else `npm run docs` rewrites it', async () => {
  await expect(nodeReference(catalogue)).toMatchFileSnapshot('../../docs/nodes.md');
});
