import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { formatBytes, LIMITS } from '@/lib/limits';

const INTRODUCTION = `# Limits

Generated from \`lib/limits.ts\` by \`npm run docs\`. Whatever passes a limit is refused with an error that names it, unless
its row says otherwise.
`;

function amount(name, value) {
  const count = (number, unit = '') => `${number.toLocaleString('en-US')} ${unit}`.trim();
  if (name.endsWith('Bytes')) return formatBytes(value);
  if (name.endsWith('Seconds')) return value >= 86_400 ? count(value / 86_400, 'days') : count(value, 'seconds');
  return count(value, name.endsWith('Characters') ? 'characters' : '');
}

test('docs/limits.md describes every limit, or else `npm run docs` rewrites it', async () => {
  const parts = [
    ...readFileSync('lib/limits.ts', 'utf8').matchAll(/^ {2}(?:\/\/ (.+)|\/\*\* (.+)\. \*\/\n {2}(\w+):)/gm),
  ];
  expect(parts.flatMap(([, , , name]) => name ?? [])).toEqual(Object.keys(LIMITS));
  const lines = parts.map(([, heading, meaning, name]) =>
    heading ? `\n## ${heading}\n\n| What | Limit |\n|---|---|` : `| ${meaning} | ${amount(name, LIMITS[name])} |`,
  );
  await expect(`${INTRODUCTION}${lines.join('\n')}\n`).toMatchFileSnapshot('../../docs/limits.md');
});
