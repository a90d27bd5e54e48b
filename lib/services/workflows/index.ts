import { createHash } from 'node:crypto';
import { MillraceError, notFound } from '@/lib/errors';
import { substanceOf } from '@/lib/graph/diff';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { LIMITS } from '@/lib/limits';
import { newId } from '@/lib/platform/ids';
import { followWorkflow } from '../channels/follow';
import { withinSize } from '../size';
import type { Store } from '../store';
import type { SavedDraft, WorkflowSummary, WorkflowView } from './schema';

interface Digests {
  draftDigest: string;
  publishedDigest: string | null;
}

interface StateRow extends Digests {
  id: string;
  revision: number;
  publishedVersion: number | null;
  updatedAt: number;
}

type SummaryRow = StateRow & Pick<WorkflowSummary, 'name' | 'description' | 'folder'>;

const STATE = `"id", "revision", "updatedAt", "draftDigest", "publishedDigest",
  (SELECT "number" FROM "Version" WHERE "Version"."id" = "Workflow"."publishedVersionId") AS "publishedVersion"`;

export const LIVE_WORKFLOW = '"id" = ? AND "archivedAt" IS NULL';

const differ = ({ draftDigest, publishedDigest }: Digests) => draftDigest !== publishedDigest;

function toState(row: StateRow) {
  const { id, revision, publishedVersion, updatedAt } = row;
  return { id, revision, publishedVersion, hasChanges: differ(row), updatedAt: new Date(updatedAt).toISOString() };
}

export const digestOf = (file: WorkflowFile) => createHash('sha256').update(substanceOf(file)).digest('base64url');

export function draftColumns(file: WorkflowFile) {
  const draft = withinSize(JSON.stringify(file), LIMITS.workflowBytes, 'workflow');
  return { name: file.name, description: file.description, draft, draftDigest: digestOf(file) };
}

export function createWorkflows(store: Store, forgetPublished: (id: string) => void) {
  async function create(file: WorkflowFile, folder?: string | null): Promise<SavedDraft> {
    const data = { id: newId('wf'), workspaceId: store.workspaceId, folder, ...draftColumns(file) };
    const { id, revision } = await store.write(({ workflow }) =>
      workflow.create({ data, select: { id: true, revision: true } }),
    );
    return { id, revision, hasChanges: true };
  }

  /** Filing a workflow is no edit of it, so it keeps its place among the last changed. */
  const refile = (where: { id: string } | { folder: string }, data: { folder: string | null } | { archivedAt: null }) =>
    store.write(async (tables) => {
      const { workflow } = tables;
      const rows = await workflow.findMany({
        where: { ...where, builtIn: false },
        select: { id: true, updatedAt: true },
      });
      if (rows.length === 0) throw notFound('id' in where ? 'workflow' : 'folder');
      for (const { id, updatedAt } of rows) await workflow.updateMany({ where: { id }, data: { ...data, updatedAt } });
      if ('archivedAt' in data) for (const { id } of rows) await followWorkflow(tables, id);
    });

  return {
    create,

    /** All or none, under ids that the caller has made, so that one file can name another. */
    async createTogether(files: Record<string, WorkflowFile>, folder: string): Promise<void> {
      const { workspaceId } = store;
      const data = Object.entries(files).map(([id, file]) => ({ id, workspaceId, folder, ...draftColumns(file) }));
      await store.write(({ workflow }) => workflow.createMany({ data }));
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
        const select = { revision: true, draft: true, draftDigest: true, publishedDigest: true };
        const saved = await workflow.findFirst({ where, select });
        if (!saved) throw notFound('workflow');
        const { revision } = saved;
        if (saved.draft === columns.draft) return { id, revision, hasChanges: differ(saved) };
        throw new MillraceError(
          'REVISION_MISMATCH',
          `Someone else has saved this draft, which is now at revision ${revision}. Load it again before you save.`,
          { details: { revision } },
        );
      });
    },

    async list(archived = false): Promise<WorkflowSummary[]> {
      const where = `"archivedAt" IS ${archived ? 'NOT NULL' : 'NULL'} AND NOT "builtIn"`;
      const rows = await store.select<SummaryRow>('Workflow', `${STATE}, "name", "description", "folder"`, where);
      return rows
        .sort((a, b) => b.updatedAt - a.updatedAt)
        .map((row) => ({ ...toState(row), name: row.name, description: row.description, folder: row.folder }));
    },

    async get(id: string): Promise<WorkflowView> {
      const [row] = await store.select<StateRow & { draft: string }>('Workflow', `${STATE}, "draft"`, LIVE_WORKFLOW, [
        id,
      ]);
      if (!row) throw notFound('workflow');
      return { ...toState(row), file: JSON.parse(row.draft) };
    },

    async archive(id: string): Promise<void> {
      await store.write(async (tables) => {
        const where = { id, archivedAt: null };
        const { count } = await tables.workflow.updateMany({ where, data: { archivedAt: new Date() } });
        if (count === 0) throw notFound('workflow');
        await followWorkflow(tables, id);
      });
      forgetPublished(id);
    },

    /** Its published version takes runs again. */
    async restore(id: string): Promise<void> {
      await refile({ id }, { archivedAt: null });
      forgetPublished(id);
    },

    /** The copy is an unpublished draft in the same folder. */
    async duplicate(id: string): Promise<SavedDraft> {
      type Row = { draft: string; folder: string | null };
      const [row] = await store.select<Row>('Workflow', '"draft", "folder"', LIVE_WORKFLOW, [id]);
      if (!row) throw notFound('workflow');
      const file: WorkflowFile = JSON.parse(row.draft);
      // The suffix must fit within the 200 characters of a name.
      return create({ ...file, name: `${file.name.slice(0, 190)} (copy)` }, row.folder);
    },

    move: (id: string, folder: string | null) => refile({ id }, { folder }),

    renameFolder: (from: string, to: string | null) => refile({ folder: from }, { folder: to }),
  };
}
