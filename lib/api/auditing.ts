import { fieldOf } from '@/lib/json';
import type { Deed, Entry } from '@/lib/services/audit/record';
import type { Caller } from './caller';
import type { Dependencies, Route, RouteSpec } from './exchange';

export interface Auditing {
  /** Members of the body or the query to keep. Nothing else of them is, so name none that can hold a secret or a run's data. */
  fields?: string[];
  /** Repeats by one caller on one target, such as the saves of a draft, are recorded as one. */
  once?: true;
}

interface Asked {
  params: unknown;
  query: unknown;
  body: unknown;
}

type Author = Pick<Deed, 'actorKind' | 'actor' | 'actorId'>;

const LONGEST_TEXT = 256;

/** Every change is recorded unless its route says otherwise. Runs are not: they are their own record. */
export function auditingOf({ method, audit }: RouteSpec, access: Route['access']): Auditing | false {
  return audit ?? (method !== 'get' && method !== 'options' && access !== 'read' && access !== 'run' && {});
}

const shortText = (value: unknown) => (typeof value === 'string' ? value.slice(0, LONGEST_TEXT) : undefined);

function deedOf(
  { method, path, summary }: RouteSpec,
  { fields = [] }: Auditing,
  { params, query, body }: Asked,
  made: unknown,
) {
  const [[, first] = [], ...others] = Object.entries(params as object);
  return {
    action: `${method.toUpperCase()} ${path}`,
    summary,
    target: shortText(first ?? fieldOf(made, 'id') ?? fieldOf(made, 'workflowId')),
    details: Object.fromEntries([
      ...others,
      ...fields.map((name) => [name, fieldOf(query, name) ?? fieldOf(body, name)]),
    ]),
  };
}

/** Calls a route's handler, and records what it does. */
export type Witness<Who> = (
  spec: RouteSpec,
  auditing: Auditing,
  asked: Asked,
  who: Who,
  dependencies: Dependencies,
  handle: () => unknown,
) => Promise<unknown>;

/** What is sent as it is made may be broken off, and has been seen all the same. */
async function recordFirst({ audit }: Dependencies['services'], { logs, deed }: Entry, handle: () => unknown) {
  await audit.record(logs, deed);
  return handle();
}

export const witnessMember: Witness<Caller> = async (spec, auditing, asked, caller, { services }, handle) => {
  const { workspace, actor, user, keyId } = caller;
  const author: Author = { actorKind: user ? 'person' : 'key', actor, actorId: user?.id ?? keyId };
  // The handler may delete the target and its name.
  async function entryOf(made?: unknown, formerName?: string | null): Promise<Entry> {
    const deed = deedOf(spec, auditing, asked, made);
    const targetName = formerName ?? (deed.target && (await workspace.nameOf(deed.target)));
    return { logs: [workspace.id], deed: { ...author, ...deed, targetName } };
  }
  const entry = await entryOf();
  if (auditing.once && (await services.audit.repeats(workspace.id, entry.deed))) return handle();
  if (spec.produces) return recordFirst(services, entry, handle);
  return services.audit.during(entry, handle, async (made) => [await entryOf(made, entry.deed.targetName)]);
};

/** What the operator does to a workspace is in that workspace's log too. */
export const witnessOperator: Witness<{ actor: string }> = async (spec, auditing, asked, who, { services }, handle) => {
  async function entryOf(made?: unknown): Promise<Entry> {
    const deed = { actorKind: 'operator' as const, actor: who.actor, ...deedOf(spec, auditing, asked, made) };
    const { target } = deed;
    const targetName = target?.startsWith('ws_') ? await services.workspace(target).nameOf(target) : undefined;
    return { logs: target && targetName ? [null, target] : [null], deed: { ...deed, targetName } };
  }
  const entry = await entryOf();
  if (spec.produces) return recordFirst(services, entry, handle);
  return services.audit.during(entry, handle, async (made) => [await entryOf(made)]);
};
