import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { directOutput } from '../../direct-output';

const READS = ['GET', 'HEAD', 'OPTIONS'] as const;
const WRITES = ['POST', 'PUT', 'PATCH', 'DELETE'] as const;

const methodOf = ({ method }: JsonObject) => String(method).toUpperCase();
/** A method that is a template may turn out to be a write. */
const mayWrite = (config: JsonObject) => !READS.some((read) => read === methodOf(config));

export const http = defineNode({
  type: 'http',
  title: 'HTTP Request',
  summary: 'Calls a web API and hands on its answer.',
  category: 'connect',
  icon: 'globe',
  effect: 'write',
  config: z.object({
    method: field.choice('Method', [...READS, ...WRITES]).default('GET'),
    url: field.text('URL', { secret: true, place: () => 'url', placeholder: 'https://api.example.com/orders' }),
    headers: field.pairs('Headers', { secret: true }).optional(),
    bodyType: field
      .choice('Body type', ['json', 'form', 'text'], { literal: true, appliesWhen: mayWrite, titles: { json: 'JSON' } })
      .default('json'),
    body: field
      .values('Body', {
        secret: true,
        appliesWhen: mayWrite,
        place: ({ bodyType }) => {
          const type = String(bodyType).toLowerCase();
          return type === 'form' || type === 'text' ? type : 'json';
        },
      })
      .optional(),
    idempotent: field
      .toggle('Safe to repeat', {
        appliesWhen: mayWrite,
        help: 'Sends an Idempotency-Key header, and repeats the request under that key if its answer is lost.',
      })
      .default(false),
    timeoutSeconds: field
      .number('Time limit', { min: 0.001, max: LIMITS.outboundSeconds, unit: 'seconds', advanced: true })
      .default(60),
    directOutput,
  }),
  effectOf: (config) => {
    if (!mayWrite(config)) return 'read';
    return config.idempotent ? 'idempotent' : 'write';
  },
  output: z.object({ status: z.number(), headers: z.record(z.string(), z.string()), body: z.unknown() }),
  main: 'body',
  essentials: (config) => {
    const host = /^\s*(?:https?:\/\/)?(?:[^/?#]*@)?([^/?#]*)/i.exec(String(config.url ?? ''))?.[1];
    return `${methodOf(config)} ${host}`.trim();
  },
});
