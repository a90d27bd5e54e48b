import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Right } from '@/lib/rights';
import type { Runtime } from '@/lib/runtime';
import type { Services } from '@/lib/services';
import type { UserView } from '@/lib/services/accounts/schema';
import { auditingOf, witnessMember, witnessOperator } from './auditing';
import { validate } from './body';
import { type Caller, demand, identify, identifyPerson, refuseCrossSite, sessionNamed } from './caller';
import { callerAddress } from './caller-address';
import { type Asked, answer, type Dependencies, type Handler, type Route, type RouteSpec, read } from './exchange';
import { type Gate, guarded } from './gate';

export type { Asked, Dependencies, Handler, Route, RouteSpec };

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
    workspaceOf: ({ workspace }) => workspace.id,
    lend: ({ runtime, services }) => ({ runtime, services }),
  };
  const auditing = auditingOf(spec, spec.needs);
  return {
    ...guarded(spec, spec.needs, gate, handle),
    async call(asked, caller, dependencies) {
      demand(caller, spec.needs);
      const part = (name: keyof Asked) => (spec[name] ? validate(spec[name], asked[name] ?? {}) : (asked[name] ?? {}));
      const exchange = { params: part('params'), query: part('query'), headers: part('headers'), body: part('body') };
      const act = () => handle({ ...exchange, ...caller, ...gate.lend(dependencies) } as never);
      return auditing ? witnessMember(spec, auditing, exchange, caller, dependencies, act) : act();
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
    workspaceOf: ({ caller }) => caller.workspace.id,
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
  handle: Handler<
    Spec,
    { services: Pick<Services, 'accounts'>; client: string; session(): Promise<string | undefined> }
  >,
): Route {
  return {
    spec,
    access: 'public',
    async serve(context, { platform, services }) {
      if (spec.method !== 'get') refuseCrossSite(context.env.incoming.headers, platform);
      const exchange = await read(spec, context, LIMITS.publicRequestBytes);
      const client = callerAddress(exchange.incoming, platform.settings);
      const session = () => sessionNamed(exchange.incoming, platform);
      await answer(spec, exchange.outgoing, await handle({ ...exchange, services, client, session }));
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
      await answer(spec, exchange.outgoing, await handle(Object.assign(exchange, dependencies)));
    },
  };
}

export const listOf = <Item extends z.ZodType>(item: Item) => z.object({ items: z.array(item) });
