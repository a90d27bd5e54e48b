import { z } from 'zod';
import { HTTP_CREDENTIALS } from '@/lib/graph/credentials/types';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { directOutput } from '../../direct-output';
import { checkPagination, pagination } from './pagination-field';

const READS = ['GET', 'HEAD', 'OPTIONS'] as const;
const WRITES = ['POST', 'PUT', 'PATCH', 'DELETE'] as const;

const methodOf = ({ method }: JsonObject) => String(method).toUpperCase();
/** A method that is a template may turn out to be a write. */
const mayWrite = (config: JsonObject) => !READS.some((read) => read === methodOf(config));

export const http = defineNode({
  type: 'http',
  title: 'HTTP Request',
  summary: 'Calls a web API and hands on its answer.',
  synonyms: 'api fetch rest curl',
  category: 'connect',
  icon: 'globe',
  effect: 'write',
  config: z.object({
    method: field.choice('Method', [...READS, ...WRITES]).default('GET'),
    url: field.text('URL', { secret: true, place: () => 'url', placeholder: 'https://api.example.com/orders' }),
    credential: field.credential('Credential', HTTP_CREDENTIALS).optional(),
    headers: field.pairs('Headers', { secret: true }).optional(),
    bodyType: field
      .choice('Body type', ['json', 'form', 'text', 'multipart'], {
        literal: true,
        appliesWhen: mayWrite,
        titles: { json: 'JSON' },
      })
      .default('json'),
    body: field
      .values('Body', {
        secret: true,
        appliesWhen: mayWrite,
        place: ({ bodyType }) => {
          const type = String(bodyType).toLowerCase();
          if (type === 'multipart') return 'text';
          return type === 'form' || type === 'text' ? type : 'json';
        },
      })
      .optional(),
    files: field
      .rows(
        'Files',
        { name: field.text('Field name').default('file'), file: field.file('File') },
        { appliesWhen: (config) => mayWrite(config) && String(config.bodyType).toLowerCase() === 'multipart' },
      )
      .optional(),
    idempotent: field
      .toggle('Safe to repeat', {
        appliesWhen: mayWrite,
        help: 'Sends an Idempotency-Key header, and repeats the request under that key if its answer is lost.',
      })
      .default(false),
    pagination: pagination.optional(),
    rateLimit: field
      .group(
        'Rate limit',
        {
          requests: field.integer('Requests', { min: 1, max: 100_000 }).default(1),
          seconds: field.number('In', { min: 0.001, max: LIMITS.retryAfterSeconds, unit: 'seconds' }).default(1),
        },
        { initial: {}, help: 'Spaces requests to this host evenly, across all runs, and waits out a Retry-After.' },
      )
      .optional(),
    timeoutSeconds: field
      .number('Time limit', { min: 0.001, max: LIMITS.outboundSeconds, unit: 'seconds', advanced: true })
      .default(60),
    directOutput,
  }),
  check: (config) => checkPagination(config, mayWrite(config)),
  effectOf: (config) => {
    if (!mayWrite(config)) return 'read';
    return config.idempotent ? 'idempotent' : 'write';
  },
  output: z.object({ status: z.number(), headers: z.record(z.string(), z.string()), body: z.unknown() }),
  main: 'body',
  standIn: () => ({ status: 200, body: {} }),
  essentials: (config) => {
    const host = /^\s*(?:https?:\/\/)?(?:[^/?#]*@)?([^/?#]*)/i.exec(String(config.url ?? ''))?.[1];
    return `${methodOf(config)} ${host}`.trim();
  },
});
