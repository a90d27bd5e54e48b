import { type Decider, mayDecide, whyNotTheirs } from '@/lib/engine/deciders';
import type { Answer } from '@/lib/engine/question';
import { MillraceError, notFound } from '@/lib/errors';
import { acceptInput } from '@/lib/graph/inputs';
import { isSecretName, replaceWithin } from '@/lib/graph/secrets/text';
import type { JsonObject } from '@/lib/json';
import type { Reader } from '@/lib/platform/database';
import { MASK } from '@/lib/platform/secrets';
import { validateJson } from '@/lib/schema';
import { newestFirst, type Page, type PageRequest, toPage } from '../paging';
import { leaveSignal } from '../runs/signals';
import type { Store } from '../store';
import type { ApprovalView, Decision } from './schema';

type Row = Awaited<ReturnType<Reader['approval']['findFirstOrThrow']>>;

const CLOSED: Record<string, string> = {
  approved: 'It was already approved.',
  rejected: 'It was already rejected.',
  withdrawn: 'Its step no longer waits for an answer.',
};

/** The author's own arguments may hold a typed key, and whoever decides may not be allowed to see the workflow's. */
const withoutNamedSecrets = (fixed: JsonObject): JsonObject =>
  JSON.parse(JSON.stringify(fixed), (name, value) => {
    if (typeof value !== 'string') return value;
    return isSecretName(name, 'prose') ? MASK : replaceWithin(value, 'prose', () => MASK);
  });

function toView(
  { workspaceId: _, form, values, createdAt, expiresAt, decidedAt, ...row }: Row,
  workflowName = '',
): ApprovalView {
  const { tool, ...asked } = JSON.parse(form);
  return {
    ...row,
    nodeName: row.node,
    ...asked,
    tool: tool && { ...tool, fixed: withoutNamedSecrets(tool.fixed) },
    workflowName,
    values: JSON.parse(values ?? 'null'),
    createdAt: createdAt.toISOString(),
    expiresAt: expiresAt?.toISOString() ?? null,
    decidedAt: decidedAt?.toISOString() ?? null,
  };
}

/** Names the argument as the form does: `copies`, not `$.copies`. */
function inFormWords({ path, message }: ReturnType<typeof validateJson>[number]): string {
  const name = path.replace(/^\$(?:\.|\["([^"\\]*)"\])?/, '$1');
  return name ? `Change "${name}": ${message}` : message;
}

function approvedValues({ fields, tool }: ApprovalView, values: JsonObject, omit: string[]): JsonObject {
  if (!tool) return acceptInput(fields, values) as JsonObject;
  const fixed = [...Object.keys(values), ...omit].find((name) => Object.hasOwn(tool.fixed, name));
  const kept = Object.entries(tool.arguments).filter(([name]) => !omit.includes(name));
  const merged = { ...Object.fromEntries(kept), ...values };
  const violations = validateJson(tool.schema, merged);
  if (fixed === undefined && violations.length === 0) return merged;
  const message =
    fixed === undefined ? violations.map(inFormWords).join(' ') : `"${fixed}" is fixed by the workflow's author.`;
  throw new MillraceError('INVALID_INPUT', message, { details: { field: fixed ?? violations[0]?.path } });
}

export function createApprovals(store: Store) {
  async function toViews(rows: Row[]): Promise<ApprovalView[]> {
    const ids = [...new Set(rows.map(({ workflowId }) => workflowId))];
    const workflows = await store.read(({ workflow }) =>
      workflow.findMany({ where: { id: { in: ids } }, select: { id: true, name: true } }),
    );
    const names = new Map(workflows.map(({ id, name }) => [id, name]));
    return rows.map((row) => toView(row, names.get(row.workflowId)));
  }

  const find = async (id: string): Promise<ApprovalView | undefined> =>
    (await toViews(await store.read(({ approval }) => approval.findMany({ where: { id } }))))[0];

  async function get(id: string): Promise<ApprovalView> {
    const view = await find(id);
    if (!view) throw notFound('approval');
    return view;
  }

  /** Of all the answers that arrive at once, the timeout included, this lets one through. */
  function close({ id, runId }: ApprovalView, answer: Answer, decidedBy: string | null): Promise<boolean> {
    const data = { status: answer.status, values: JSON.stringify(answer.values), decidedBy, decidedAt: new Date() };
    return store.write(async (tables) => {
      const { count } = await tables.approval.updateMany({ where: { id, status: 'open' }, data });
      if (count > 0) await leaveSignal(tables, store.workspaceId, runId, { kind: 'answer', approvalId: id, answer });
      return count > 0;
    });
  }

  const isAnswerable = ({ status, expiresAt }: ApprovalView) =>
    status === 'open' && !(expiresAt && Date.parse(expiresAt) <= Date.now());

  return {
    find,
    get,

    async list(
      { runId, open }: { runId: string | undefined; open: boolean },
      page: PageRequest,
    ): Promise<Page<ApprovalView>> {
      const { where, order } = newestFirst(page);
      // The index has each status in order, but not several together.
      const lists = await store.read(({ approval }) =>
        Promise.all(
          (open ? ['open'] : ['approved', 'rejected', 'timeout', 'withdrawn']).map((status) =>
            approval.findMany({ where: { ...where, runId, status }, ...order }),
          ),
        ),
      );
      const rows = lists.flat().sort((a, b) => (a.id < b.id ? 1 : -1));
      return toPage(await toViews(rows.slice(0, order.take)), page);
    },

    /** Stores the decision. The run acts on it when it is next advanced. */
    async decide(
      id: string,
      { decision, values = {}, omit = [] }: Decision,
      decider: Decider & { actor: string },
    ): Promise<ApprovalView> {
      const approval = await get(id);
      if (!mayDecide(approval.assignees, decider))
        throw new MillraceError('FORBIDDEN', whyNotTheirs(approval.assignees, decider));
      const answer = (): Answer =>
        decision === 'approve'
          ? { status: 'approved', values: approvedValues(approval, values, omit) }
          : { status: 'rejected', values };
      const counted = isAnswerable(approval) && (await close(approval, answer(), decider.actor));
      const decided = await get(id);
      if (!counted) throw new MillraceError('ALREADY_DECIDED', CLOSED[decided.status] ?? 'Its time limit has passed.');
      return decided;
    },

    async expire(id: string): Promise<void> {
      await close(await get(id), { status: 'timeout', values: {} }, null);
    },
  };
}
