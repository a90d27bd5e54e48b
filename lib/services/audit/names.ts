import type { Store } from '../store';

/** By an id's prefix: its table, the SQL for what people call it, and its column if that is not "id". */
const NAMED: Record<string, [table: string, name: string, column?: string]> = {
  ws: ['Workspace', '"name"'],
  wf: ['Workflow', '"name"'],
  ver: ['Version', '(SELECT "name" FROM "Workflow" WHERE "Workflow"."id" = "workflowId")'],
  key: ['ApiKey', '"name"'],
  store: ['KnowledgeStore', '"name"'],
  inv: ['Invitation', `COALESCE("email", 'Link')`],
  user: ['Membership', '(SELECT "email" FROM "User" WHERE "User"."id" = "userId")', 'userId'],
};

const ID = /^([a-z]+)_[\da-z]{27}$/;

/** The log keeps a name beside an id, which means nothing once its owner is deleted. */
export async function nameOf(store: Store, id: string): Promise<string | undefined> {
  const prefix = ID.exec(id)?.[1] ?? '';
  const source = Object.hasOwn(NAMED, prefix) && NAMED[prefix];
  if (!source) return undefined;
  const [table, name, column = 'id'] = source;
  return (await store.select<{ name: string }>(table, `${name} AS "name"`, `"${column}" = ?`, [id]))[0]?.name;
}
