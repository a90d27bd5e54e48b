import type { IncomingMessage, ServerResponse } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { z } from 'zod';
import { stringifyStepwise } from '@/lib/json-stepwise';
import type { Platform } from '@/lib/platform';
import { turns } from '@/lib/platform/turns';
import type { Right } from '@/lib/rights';
import type { Runtime } from '@/lib/runtime';
import type { Services } from '@/lib/services';
import { sendJsonText } from './answer';
import type { Auditing } from './auditing';
import { readJson, validate } from './body';
import type { Caller } from './caller';

export interface Dependencies {
  platform: Platform;
  services: Services;
  runtime: Runtime;
}

/** Gives both the checks of a request and its entry in the OpenAPI document. */
export interface RouteSpec {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete' | 'options';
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

/** Whose turns a large body or answer takes, where the caller acts for no workspace. */
const NOBODY = '';

// Hono's own validators and body limit build a web Request and its streams, which costs more than a whole run.
export async function read<Spec extends RouteSpec>(
  spec: Spec,
  { req, env }: HonoContext,
  maxBodyBytes: number,
  workspaceId = NOBODY,
) {
  const { incoming, outgoing } = env;
  return {
    params: spec.params ? validate(spec.params, req.param()) : req.param(),
    query: spec.query && validate(spec.query, req.query()),
    headers: spec.headers && validate(spec.headers, incoming.headers),
    body: spec.body && validate(spec.body, await readJson(env, spec.maxBodyBytes ?? maxBodyBytes, workspaceId)),
    incoming,
    outgoing,
  } as Exchange<Spec>;
}

export async function answer(
  { response, status, produces }: RouteSpec,
  outgoing: ServerResponse,
  result: unknown,
  workspaceId = NOBODY,
): Promise<void> {
  if (response) {
    const text = await turns.finish({ workspaceId, express: true }, stringifyStepwise(result));
    sendJsonText(outgoing, status ?? 200, text);
  } else if (!produces) outgoing.writeHead(204).end();
}
