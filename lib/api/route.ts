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
import type { UserView } from '@/lib/services/accounts/schema';
import { sendJson } from './answer';
import { type Auditing, auditingOf, type Witness, witnessMember, witnessOperator } from './auditing';
import { readJson, validate } from './body';
import { type Caller, demand, identify, identifyPerson, refuseCrossSite } from './caller';
import { callerAddress } from './caller-address';
import { hold, release } from './open-requests';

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
  /** What it writes as JSON instead, if the caller asks for that. */
  orJson?: z.ZodType;
  /** By default, all but a GET goes into the audit log, unless it needs only `read` or `run`. False if it changes nothing. */
  audit?: Auditing | false;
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

export type Handler<Spec extends RouteSpec, Granted> = (
  request: Exchange<Spec> & Granted,
) => Spec['response'] extends z.ZodType ? z.output<Spec['response']> | Promise<z.output<Spec['response']>> : unknown;

type HonoContext = Context<{ Bindings: HttpBindings }>;

export interface Route {
  spec: RouteSpec;
  /** Who may call it. */
  access: Right | 'key' | 'person' | 'operator' | 'public';
  serve(context: HonoContext, dependencies: Dependencies): Promise<void>;
  /** Gives what a request by this caller would, with no HTTP. */
  call?(asked: Asked, caller: Caller, dependencies: Dependencies): Promise<unknown>;
}

export type Asked = Partial<Record<'params' | 'query' | 'headers' | 'body', unknown>>;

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

interface Gate<Who> {
  /** Fails unless the caller may use the route. It is asked again for as long as the request lasts. */
  admit(incoming: IncomingMessage, dependencies: Dependencies): Promise<Who>;
  witness?: Witness<Who>;
  /** What the handler gets besides the request and the caller. */
  lend(dependencies: Dependencies): object;
}

function guarded<Who extends object>(
  spec: RouteSpec,
  access: Route['access'],
  gate: Gate<Who>,
  handle: (request: never) => unknown,
): Route {
  const auditing = auditingOf(spec, access);
  // A change may end its own caller's access, and must still be answered.
  const isBrief = spec.method !== 'get' && !spec.produces && !spec.upload && !spec.query?.shape.wait;
  return {
    spec,
    access,
    async serve(context, dependencies) {
      const { incoming, outgoing } = context.env;
      const admit = () => gate.admit(incoming, dependencies);
      const who = await admit();
      hold(outgoing, admit);
      try {
        const exchange = await read(spec, context, LIMITS.requestBytes);
        if (isBrief) release(outgoing);
        const record = auditing && (await gate.witness?.(spec, auditing, exchange, who, dependencies));
        // What is sent as it is made may be broken off, and has been seen all the same.
        if (record && spec.produces) await record(undefined);
        const result = await handle(Object.assign(exchange, who, gate.lend(dependencies)) as never);
        if (record && !spec.produces) await record(result);
        answer(spec, outgoing, result);
      } finally {
        release(outgoing);
      }
    },
  };
}

/** A route for a signed-in person or an API key. Of tenants' data, its handler can reach only the caller's. */
export function route<const Spec extends RouteSpec & { needs: Right; or?: Right }>(
  spec: Spec,
  handle: Handler<Spec, Caller & { runtime: Runtime; services: Pick<Services, 'accounts'> }>,
): Route {
  const gate: Gate<Caller> = {
    async admit(incoming, { platform, services }) {
      const caller = await identify(incoming, platform, services);
      if (!spec.or || !caller.rights.includes(spec.or)) demand(caller, spec.needs);
      return caller;
    },
    witness: witnessMember,
    lend: ({ runtime, services }) => ({ runtime, services }),
  };
  const auditing = auditingOf(spec, spec.needs);
  return {
    ...guarded(spec, spec.needs, gate, handle),
    async call(asked, caller, dependencies) {
      demand(caller, spec.needs);
      const part = (name: keyof Asked) => (spec[name] ? validate(spec[name], asked[name] ?? {}) : (asked[name] ?? {}));
      const exchange = { params: part('params'), query: part('query'), headers: part('headers'), body: part('body') };
      const record = auditing && (await witnessMember(spec, auditing, exchange, caller, dependencies));
      const result = await handle({ ...exchange, ...caller, ...gate.lend(dependencies) } as never);
      if (record) await record(result);
      return result;
    },
  };
}

/** A route for any API key, whose handler demands a right for each thing that it does. */
export function keyRoute<const Spec extends RouteSpec>(
  spec: Spec,
  handle: Handler<Spec, { caller: Caller; dependencies: Dependencies }>,
): Route {
  const gate: Gate<{ caller: Caller }> = {
    async admit(incoming, { platform, services }) {
      const caller = await identify(incoming, platform, services);
      if (caller.user)
        throw new MillraceError('UNAUTHORIZED', 'Send an API key in the header "Authorization: Bearer KEY".');
      return { caller };
    },
    lend: (dependencies) => ({ dependencies }),
  };
  return guarded(spec, 'key', gate, handle);
}

/** A route about the signed-in person, whatever their workspaces. Its service says in whose audit logs it belongs. */
export function personRoute<const Spec extends RouteSpec>(
  spec: Spec,
  handle: Handler<Spec, { user: UserView; services: Pick<Services, 'accounts' | 'foundWorkspace'> }>,
): Route {
  const gate: Gate<{ user: UserView }> = {
    admit: async (incoming, { platform, services }) => ({ user: await identifyPerson(incoming, platform, services) }),
    lend: ({ services }) => ({ services }),
  };
  return guarded(spec, 'person', gate, handle);
}

/** A route for the signed-in operator, who sees all workspaces. */
export function operatorRoute<const Spec extends RouteSpec>(
  spec: Spec,
  handle: Handler<Spec, Pick<Caller, 'actor'> & Dependencies>,
): Route {
  const gate: Gate<{ actor: string }> = {
    async admit(incoming, { platform, services }) {
      const { isOperator, email } = await identifyPerson(incoming, platform, services);
      if (!isOperator) throw new MillraceError('FORBIDDEN', 'Only the operator can do this.');
      return { actor: email };
    },
    witness: witnessOperator,
    lend: (dependencies) => dependencies,
  };
  return guarded(spec, 'operator', gate, handle);
}

/** A route for Millrace's own pages, before anyone has signed in. */
export function publicRoute<const Spec extends RouteSpec>(
  spec: Spec,
  handle: Handler<Spec, { services: Pick<Services, 'accounts'>; client: string }>,
): Route {
  return {
    spec,
    access: 'public',
    async serve(context, { platform, services }) {
      if (spec.method !== 'get') refuseCrossSite(context.env.incoming.headers, platform);
      const exchange = await read(spec, context, LIMITS.publicRequestBytes);
      const client = callerAddress(exchange.incoming, platform.settings);
      answer(spec, exchange.outgoing, await handle({ ...exchange, services, client }));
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
