import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generateDocument } from '@/lib/api/openapi';
import { routes } from '@/lib/api/routes';
import { mentions, PAGES, read } from './manual';

const everywhere = (pattern) => [...new Set(PAGES.flatMap((page) => mentions(page, pattern)))];

test('each setting is in the table of settings', () => {
  const settings = read('lib/platform/settings/variables.ts').match(
    /\b(MILLRACE|INNGEST|STRIPE|OTEL)_[A-Z\d_]*[A-Z]\b/g,
  );
  const described = mentions('docs/reference/settings.md', /`(\w+)`/g);
  expect(settings.filter((name) => !described.includes(name))).toEqual([]);
});

test('each error code and setting that the manual names is in the source', () => {
  const source = readdirSync('lib', { recursive: true })
    .filter((path) => /(?<!\.test)\.ts$/.test(path))
    .map((path) => read(`lib/${path}`))
    .join();
  const names = everywhere(/`(?!BENCH_|MILLRACE_TEST_|INNGEST_BIN|OTEL_BSP_|NODE_|N8N_)([A-Z]+_[A-Z\d_]+)`/g);
  expect(names.filter((name) => !source.includes(name))).toEqual([]);
});

test('each route that the manual names is in the API', () => {
  const known = Object.entries(generateDocument(routes).paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace('/api/v1', '')}`),
  );
  // The support template's requests go to the user's shop.
  const named = everywhere(/`((?:GET|POST|PUT|DELETE) \/(?!customers)[^`?]+)`/g);
  expect(named).toContain('POST /workflows/{id}/runs');
  expect(named.filter((route) => !known.includes(route))).toEqual([]);
});
