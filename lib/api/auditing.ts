import { fieldOf } from '@/lib/json';
import type { Deed } from '@/lib/services/audit/record';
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

/** The change is made by now, and its answer may hold a key that is shown only once. So the answer leaves all the same. */
async function keep({ platform }: Dependencies, deed: Deed, write: () => Promise<void>): Promise<void> {
  await write().catch((error) => platform.log.error({ err: error, deed }, 'A change is missing from the audit log'));
}

/** Called before a handler, which may delete the target and its name. Gives what to call with the handler's result. */
export type Witness<Who> = (
  spec: RouteSpec,
  auditing: Auditing,
  asked: Asked,
  who: Who,
  dependencies: Dependencies,
) => Promise<(result: unknown) => Promise<void>>;

export const witnessMember: Witness<Caller> = async (spec, auditing, asked, caller, dependencies) => {
  const { workspace, actor, user, keyId } = caller;
  const { audit } = dependencies.services;
  const author: Author = { actorKind: user ? 'person' : 'key', actor, actorId: user?.id ?? keyId };
  const nameOf = async (target?: string) => target && workspace.nameOf(target);
  const formerName = await nameOf(deedOf(spec, auditing, asked, undefined).target);
  return (result) => {
    const deed = { ...author, ...deedOf(spec, auditing, asked, result) };
    return keep(dependencies, deed, async () => {
      const named = { ...deed, targetName: formerName ?? (await nameOf(deed.target)) };
      await (auditing.once ? audit.recordOnce(workspace.id, named) : audit.record([workspace.id], named));
    });
  };
};

/** What the operator does to a workspace is in that workspace's log too. */
export const witnessOperator: Witness<{ actor: string }> = async (spec, auditing, asked, { actor }, dependencies) => {
  const { services } = dependencies;
  const workspaceOf = async (target?: string) =>
    target?.startsWith('ws_')
      ? services
          .workspace(target)
          .describe()
          .catch(() => undefined)
      : undefined;
  const former = await workspaceOf(deedOf(spec, auditing, asked, undefined).target);
  return (result) => {
    const deed = { actorKind: 'operator' as const, actor, ...deedOf(spec, auditing, asked, result) };
    return keep(dependencies, deed, async () => {
      const workspace = await workspaceOf(deed.target);
      const targetName = (former ?? workspace)?.name;
      await services.audit.record(workspace ? [null, workspace.id] : [null], { ...deed, targetName });
    });
  };
};
