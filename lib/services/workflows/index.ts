import { MillraceError, notFound } from '@/lib/errors';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { LIMITS } from '@/lib/limits';
import { newId } from '@/lib/platform/ids';
import { withinSize } from '../size';
import type { Store } from '../store';
import type { SavedDraft, WorkflowSummary, WorkflowView } from './schema';

interface StateRow extends SavedDraft {
  publishedVersion: number | null;
  unchanged: number | null;
  updatedAt: number;
}

const PUBLISHED = 'FROM "Version" WHERE "Version"."id" = "Workflow"."publishedVersionId"';
const STATE = `"id", "revision", "updatedAt", (SELECT "number" ${PUBLISHED}) AS "publishedVersion",
  (SELECT "file" = "Workflow"."draft" ${PUBLISHED}) AS "unchanged"`;

export const LIVE_WORKFLOW = '"id" = ? AND "archivedAt" IS NULL';

function toState({ id, revision, publishedVersion, unchanged, updatedAt }: StateRow) {
  return { id, revision, publishedVersion, hasChanges: !unchanged, updatedAt: new Date(updatedAt).toISOString() };
}

export function draftColumns(file: WorkflowFile) {
  const draft = withinSize(JSON.stringify(file), LIMITS.workflowBytes, 'workflow');
  return { name: file.name, description: file.description, draft };
}

export function createWorkflows(store: Store, onArchived: (id: string) => void) {
  return {
    async create(file: WorkflowFile): Promise<SavedDraft> {
      const data = { id: newId('wf'), workspaceId: store.workspaceId, ...draftColumns(file) };
      return store.write(({ workflow }) => workflow.create({ data, select: { id: true, revision: true } }));
    },

    /** Saving what is already there changes nothing, and so never conflicts. */
    async save(id: string, file: WorkflowFile, expectedRevision?: number): Promise<SavedDraft> {
      const columns = draftColumns(file);
      return store.write(async ({ workflow }) => {
        const where = { id, archivedAt: null };
        await workflow.updateMany({
          where: { ...where, revision: expectedRevision, draft: { not: columns.draft } },
          data: { ...columns, revision: { increment: 1 } },
        });
        const saved = await workflow.findFirst({ where, select: { revision: true, draft: true } });
        if (!saved) throw notFound('workflow');
        const { revision } = saved;
        if (saved.draft === columns.draft) return { id, revision };
        throw new MillraceError(
          'REVISION_MISMATCH',
          `Someone else has saved this draft, which is now at revision ${revision}. Load it again before you save.`,
          { details: { revision } },
        );
      });
    },

    async list(): Promise<WorkflowSummary[]> {
      type Row = StateRow & { name: string; description: string };
      const rows = await store.select<Row>('Workflow', `${STATE}, "name", "description"`, '"archivedAt" IS NULL');
      return rows
        .sort((a, b) => b.updatedAt - a.updatedAt)
        .map((row) => ({ ...toState(row), name: row.name, description: row.description }));
    },

    async get(id: string): Promise<WorkflowView> {
      const [row] = await store.select<StateRow & { draft: string }>('Workflow', `${STATE}, "draft"`, LIVE_WORKFLOW, [
        id,
      ]);
      if (!row) throw notFound('workflow');
      return { ...toState(row), file: JSON.parse(row.draft) };
    },

    async archive(id: string): Promise<void> {
      const { count } = await store.write(({ workflow }) =>
        workflow.updateMany({ where: { id, archivedAt: null }, data: { archivedAt: new Date() } }),
      );
      if (count === 0) throw notFound('workflow');
      onArchived(id);
    },
  };
}
