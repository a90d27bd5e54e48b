import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import type { Finding } from '@/lib/graph/problems';
import { isObject } from '@/lib/json';

/** The answer comes from Millrace's own origin, so it may set no cookie or policy, and may not steer a proxy. */
const ALLOWED =
  /^(content-(type|disposition|language)|location|cache-control|etag|last-modified|retry-after|vary|access-control-[a-z-]+|x-(?!accel|sendfile|lighttpd|reproxy|litespeed|content-type-options)[a-z\d-]+)$/i;

export function headerFaults(headers: unknown): Finding[] {
  return Object.keys(isObject(headers) ? headers : {})
    .filter((name) => !ALLOWED.test(name))
    .map((name) => ({
      code: 'INVALID_PARAMETER',
      field: 'headers',
      message: `Respond cannot set the header "${name}". It takes Content-Type, Location, those for caching and CORS, and your own that begin with X-.`,
    }));
}

export const response = z.object({ status: z.number(), headers: z.record(z.string(), z.string()), body: z.unknown() });

export const respond = defineNode({
  type: 'respond',
  title: 'Respond',
  summary: 'Answers the webhook or form that began the run, which then goes on.',
  synonyms: 'webhook response reply',
  category: 'output',
  icon: 'reply',
  role: 'respond',
  config: z.object({
    body: field.value('Body', { help: 'Text is sent as it is, and anything else as JSON.' }),
    status: field.integer('Status', { min: 200, max: 599 }).default(200),
    headers: field.pairs('Headers', { advanced: true }).default({}),
  }),
  output: response,
  main: 'body',
  essentials: ({ status }) => `Status ${status}`,
  check: ({ headers }) => headerFaults(headers),
});
