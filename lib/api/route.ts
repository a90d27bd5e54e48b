import type { IncomingMessage, ServerResponse } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Platform } from '@/lib/platform';
import type { Runtime } from '@/lib/runtime';
import type { Services } from '@/lib/services';
import type { Right } from '@/lib/services/access/rights';
import { sendJson } from './answer';
import { readJson, validate } from './body';
import { type Caller, demand, identify, refuseCrossSite } from './caller';

export interface Dependencies {
  platform: Platform;
  services: Services;
  runtime: Runtime;
}

/** Gives both the checks of a request and its entry in the OpenAPI document. */
export interface RouteSpec {
  method: 'get' | 'post' | 'put' | 'delete' | 'options';
  /** Below /api/v1, with parameters as `{id}`. They are any text unless `params` says more. */
  path: string;
  /** The path is not below /api/v1, since a standard or a short link fixes it. */
  root?: true;
  summary: string;
  params?: z.ZodObject;
  query?: z.ZodObject;
  /** Named in lower case. */
  headers?: z.ZodObject;
  body?: z.ZodType;
  maxBodyBytes?: number;
  /** The handler reads a multipart upload from `incoming`. */
  upload?: true;
  /** The schema of what the handler returns. With neither this nor `produces`, the answer is 204. */
  response?: z.ZodType;
  status?: 201;
  /** The handler writes an answer of this media type to `outgoing`, and resolves when it is done. */
  produces?: string;
}

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & ParamsOf<Rest>
  : unknown;

interface Exchange<Spec extends RouteSpec> {
  params: ParamsOf<Spec['path']>;
  query: z.output<Spec['query']>;
  headers: z.output<Spec['headers']>;
  body: z.output<Spec['body']>;
  incoming: IncomingMessage;
  outgoing: ServerResponse;
}

type Handler<Spec extends RouteSpec, Granted> = (
  request: Exchange<Spec> & Granted,
) => Spec['response'] extends z.ZodType ? z.output<Spec['response']> | Promise<z.output<Spec['response']>> : unknown;

type HonoContext = Context<{ Bindings: HttpBindings }>;

export interface Route {
  spec: RouteSpec;
  /** Who may call it. */
  access: Right | 'operator' | 'public';
  serve(context: HonoContext, dependencies: Dependencies): Promise<void>;
}

// Hono's own validators and body limit build a web Request and its streams, which costs more than a whole run.
async function read<Spec extends RouteSpec>(spec: Spec, { req, env }: HonoContext, maxBodyBytes: number) {
  const { incoming, outgoing } = env;
  return {
    params: spec.params ? validate(spec.params, req.param()) : req.param(),
    query: spec.query && validate(spec.query, req.query()),
    headers: spec.headers && validate(spec.headers, incoming.headers),
    body: spec.body && validate(spec.body, await readJson(incoming, spec.maxBodyBytes ?? maxBodyBytes)),
    incoming,
    outgoing,
  } as Exchange<Spec>;
}

function answer({ response, status, produces }: RouteSpec, outgoing: ServerResponse, result: unknown): void {
  if (response) sendJson(outgoing, status ?? 200, result);
  else if (!produces) outgoing.writeHead(204).end();
}

/** A route for a signed-in person or an API key. Of tenants' data, its handler can reach only the caller's. */
export function route<const Spec extends RouteSpec & { needs: Right }>(
  spec: Spec,
  handle: Handler<Spec, Caller & { runtime: Runtime; services: Pick<Services, 'accounts'> }>,
): Route {
  return {
    spec,
    access: spec.needs,
    async serve(context, { platform, services, runtime }) {
      const caller = await identify(context.env.incoming.headers, platform, services);
      demand(caller, spec.needs);
      const exchange = await read(spec, context, LIMITS.requestBytes);
      answer(spec, exchange.outgoing, await handle(Object.assign(exchange, caller, { runtime, services })));
    },
  };
}

/** A route for the signed-in operator, who sees all workspaces. */
export function operatorRoute<const Spec extends RouteSpec>(
  spec: Spec,
  handle: Handler<Spec, Pick<Caller, 'actor'> & Dependencies>,
): Route {
  return {
    spec,
    access: 'operator',
    async serve(context, dependencies) {
      const { user, actor } = await identify(
        context.env.incoming.headers,
        dependencies.platform,
        dependencies.services,
      );
      if (!user?.isOperator) throw new MillraceError('FORBIDDEN', 'Only the operator, signed in, can do this.');
      const exchange = await read(spec, context, LIMITS.requestBytes);
      answer(spec, exchange.outgoing, await handle({ ...exchange, ...dependencies, actor }));
    },
  };
}

/** A route for Millrace's own pages, before anyone has signed in. */
export function publicRoute<const Spec extends RouteSpec>(
  spec: Spec,
  handle: Handler<Spec, { services: Pick<Services, 'accounts'> }>,
): Route {
  return {
    spec,
    access: 'public',
    async serve(context, { platform, services }) {
      if (spec.method !== 'get') refuseCrossSite(context.env.incoming.headers, platform);
      const exchange = await read(spec, context, LIMITS.publicRequestBytes);
      answer(spec, exchange.outgoing, await handle({ ...exchange, services }));
    },
  };
}

/** A route that any site or program may call. It reads no cookie: its handler proves the caller by a token or signature. */
export function channelRoute<const Spec extends RouteSpec>(spec: Spec, handle: Handler<Spec, Dependencies>): Route {
  return {
    spec,
    access: 'public',
    async serve(context, dependencies) {
      const exchange = await read(spec, context, LIMITS.publicRequestBytes);
      answer(spec, exchange.outgoing, await handle(Object.assign(exchange, dependencies)));
    },
  };
}

export const listOf = <Item extends z.ZodType>(item: Item) => z.object({ items: z.array(item) });
