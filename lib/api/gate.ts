import type { IncomingMessage } from 'node:http';
import { LIMITS } from '@/lib/limits';
import { auditingOf, type Witness } from './auditing';
import { answer, type Dependencies, type Route, type RouteSpec, read } from './exchange';
import { hold, release } from './open-requests';

export interface Gate<Who> {
  /** Fails unless the caller may use the route. It is asked again for as long as the request lasts. */
  admit(incoming: IncomingMessage, dependencies: Dependencies): Promise<Who>;
  witness?: Witness<Who>;
  /** The id of the workspace in whose turns a large body is read, and a large answer written. */
  workspaceOf?(who: Who): string;
  /** What the handler gets besides the request and the caller. */
  lend(dependencies: Dependencies): object;
}

/** Admits the caller, holds the request to that for as long as it lasts, and records what it changes. */
export function guarded<Who extends object>(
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
      const workspaceId = gate.workspaceOf?.(who);
      hold(outgoing, admit);
      try {
        const exchange = await read(spec, context, LIMITS.requestBytes, workspaceId);
        if (isBrief) release(outgoing);
        const act = () => handle(Object.assign(exchange, who, gate.lend(dependencies)) as never);
        const result = await (auditing && gate.witness
          ? gate.witness(spec, auditing, exchange, who, dependencies, act)
          : act());
        await answer(spec, outgoing, result, workspaceId);
      } finally {
        release(outgoing);
      }
    },
  };
}
