import { OpenAPIHono, type RouteConfig } from '@hono/zod-openapi';
import { z } from 'zod';
import { RIGHTS } from '@/lib/rights';
import { version } from '@/package.json';
import { errorView } from './errors';
import type { Route, RouteSpec } from './route';

const json = (schema: z.ZodType) => ({ 'application/json': { schema } });
const BINARY = { type: 'string', format: 'binary' } as const;

function bodyOf({ body, upload }: RouteSpec): NonNullable<RouteConfig['request']>['body'] {
  if (!upload) return body && { required: !body.safeParse({}).success, content: json(body) };
  const schema = { type: 'object' as const, properties: { file: BINARY }, required: ['file'] };
  return { required: true, content: { 'multipart/form-data': { schema } } };
}

function successOf({ response, status, produces, orJson }: RouteSpec): RouteConfig['responses'] {
  if (response) return { [status ?? 200]: { description: 'Success', content: json(response) } };
  if (produces)
    return {
      200: { description: 'Success', content: { ...(orJson && json(orJson)), [produces]: { schema: BINARY } } },
    };
  return { 204: { description: 'Done' } };
}

function whoMayCall(access: Route['access']): string {
  if (access === 'public') return 'Needs no API key.';
  if (access === 'key') return 'Needs an API key. What it may do here depends on its scopes.';
  if (access === 'person') return 'Only for a person who is signed in, and not for an API key.';
  if (access === 'operator') return 'Only for the operator, signed in.';
  return `Needs the right "${access}": ${RIGHTS[access].replace(/^./, (first) => first.toLowerCase())}.`;
}

function describe({ spec, access }: Route): RouteConfig {
  const { method, path, summary, query, headers } = spec;
  const names = path.match(/(?<=\{)\w+/g) ?? [];
  const params = spec.params ?? z.object(Object.fromEntries(names.map((name) => [name, z.string()])));
  return {
    method,
    path,
    summary,
    tags: path.split('/').slice(1, 2),
    description: whoMayCall(access),
    'x-access': access,
    ...(access === 'public' && { security: [] }),
    ...(spec.root && { servers: [{ url: '/' }] }),
    request: { params, query, headers, body: bodyOf(spec) },
    responses: { ...successOf(spec), default: { description: 'An error', content: json(errorView) } },
  };
}

export function generateDocument(routes: Route[]): Record<string, unknown> {
  const app = new OpenAPIHono();
  app.openAPIRegistry.registerComponent('securitySchemes', 'apiKey', { type: 'http', scheme: 'bearer' });
  for (const route of routes) app.openAPIRegistry.registerPath(describe(route));
  return {
    ...app.getOpenAPI31Document({
      openapi: '3.1.0',
      info: { title: 'Millrace', version },
      servers: [{ url: '/api/v1' }],
      security: [{ apiKey: [] }],
    }),
  };
}
