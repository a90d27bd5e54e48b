import { MillraceError, notFound } from '@/lib/errors';
import { compile } from '@/lib/graph/compile';
import type { Graph } from '@/lib/graph/graph';
import { leadingTo } from '@/lib/graph/leading-to';
import { withoutPins } from '@/lib/graph/pins';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { copilotNodes } from '@/lib/nodes/copilot/definition';
import { ingestionNodes } from '@/lib/nodes/ingestion/definition';
import type { Writer } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { followWorkflow } from '../channels/follow';
import type { Store } from '../store';
import { demandPassRate } from '../test-sets/gate';
import type { Variables } from '../variables';
import { digestOf, LIVE_WORKFLOW } from '../workflows';
import { checkedDraft, checksFailed, problemsOf } from './checks';
import { lockWorkflow } from './lock';
import type { Publication, VersionSummary, VersionView } from './schema';
import { snapshotDraft } from './snapshots';

export interface CompiledVersion {
  id: string;
  workflowId: string;
  graph: Graph;
}

type Row = Omit<VersionView, 'file'> & { file: string };

/** A draft is checked against the catalogue alone, so only a built-in version can hold the other nodes. */
const RUNNABLE = new Map([
  ...catalogue,
  ...[...ingestionNodes, ...copilotNodes].map((node) => [node.type, node] as const),
]);

const digestOfStored = ({ file }: { file: string }) => digestOf(JSON.parse(file));

async function makeLive(tables: Writer, workflowId: string, version: { id: string; file: string }) {
  const data = { publishedVersionId: version.id, publishedDigest: digestOfStored(version) };
  await tables.workflow.updateMany({ where: { id: workflowId }, data });
  await followWorkflow(tables, workflowId);
}

export function createVersions(store: Store, variables: Variables) {
  const { workspaceId } = store;

  async function find(id: string): Promise<Row> {
    const [row] = await store.select<Row>('Version', '"id", "workflowId", "number", "file"', '"id" = ?', [id]);
    if (!row) throw notFound('version');
    return row;
  }

  const compiled = store.lasting<CompiledVersion & { size: number }>('versions', {
    async load(id) {
      const { workflowId, file } = await find(id);
      const { graph, problems, work } = compile(JSON.parse(file), RUNNABLE);
      if (!graph) throw checksFailed(problems);
      return { id, workflowId, graph, size: file.length + Math.ceil(work) * 16 };
    },
    // The smallest graph takes 5 KB, however short its file.
    sizeOf: ({ size }) => size + 2048,
  });

  const publishedIds = store.recent('published', {
    async load(workflowId) {
      const columns = '"publishedVersionId" AS "versionId"';
      const [row] = await store.select<{ versionId: string | null }>('Workflow', columns, LIVE_WORKFLOW, [workflowId]);
      if (!row) throw notFound('workflow');
      if (row.versionId === null) {
        throw new MillraceError('NOT_PUBLISHED', 'This workflow has no published version. Publish it first.');
      }
      return row.versionId;
    },
  });

  const get: (versionId: string) => Promise<CompiledVersion> = compiled.get;
  const snapshot = (workflowId: string, change: (file: WorkflowFile) => WorkflowFile) =>
    snapshotDraft(store, variables, workflowId, change).then(get);

  return {
    get,
    published: (workflowId: string) => publishedIds.get(workflowId).then(get),
    forgetPublished: publishedIds.forget,

    check: (file: WorkflowFile, workflowId?: string) => problemsOf(store, variables, file, workflowId),

    snapshot,
    /** With `until`, only the part that leads to that node, so that the rest may still be unfinished. */
    snapshotDraft: (workflowId: string, until?: string) =>
      snapshot(workflowId, (file) => (until === undefined ? file : leadingTo(file, until))),

    /** A draft that does what the live version does gives that version. */
    async publish(workflowId: string, publishedBy: string, note?: string): Promise<Publication> {
      const draft = await checkedDraft(store, variables, workflowId, withoutPins);
      const publication = await store.write(async (tables) => {
        await lockWorkflow(tables, workflowId);
        const latest = await tables.version.findFirst({
          where: { workflowId, number: { not: null } },
          orderBy: { number: 'desc' },
        });
        const number = latest?.number ?? 0;
        // A later draft may have been published while this one was being checked. It must not be undone.
        if (latest && latest.revision > draft.revision) return { version: number, versionId: latest.id };

        const select = { publishedVersionId: true };
        const workflow = await tables.workflow.findFirst({ where: { id: workflowId }, select });
        const live = await tables.version.findFirst({ where: { id: workflow?.publishedVersionId ?? '' } });
        const isLive = live && digestOfStored(live) === digestOfStored(draft);
        if (!isLive) await demandPassRate(tables, workflowId, JSON.parse(draft.file));
        const version = isLive
          ? live
          : await tables.version.create({
              data: {
                ...draft,
                id: newId('ver'),
                workspaceId,
                workflowId,
                number: number + 1,
                publishedBy,
                note: note || null,
              },
            });
        await makeLive(tables, workflowId, version);
        return { version: version.number ?? number, versionId: version.id };
      });
      publishedIds.forget(workflowId);
      return publication;
    },

    /** Makes a version live again, if all that it names still exists. The draft stays as it is. */
    async rollBackTo(id: string): Promise<Publication> {
      const version = await find(id);
      const { workflowId, number } = version;
      if (number === null) throw notFound('published version');
      await checkedDraft(store, variables, workflowId, () => JSON.parse(version.file));
      await store.write(async (tables) => {
        await lockWorkflow(tables, workflowId);
        await makeLive(tables, workflowId, version);
      });
      publishedIds.forget(workflowId);
      return { version: number, versionId: id };
    },

    async annotate(id: string, note: string): Promise<void> {
      const { count } = await store.write(({ version }) =>
        version.updateMany({ where: { id, number: { not: null } }, data: { note: note || null } }),
      );
      if (count === 0) throw notFound('version');
    },

    /** Newest first. An archived workflow's versions stay readable. */
    async list(workflowId: string): Promise<VersionSummary[]> {
      const [workflow] = await store.select('Workflow', '"id"', '"id" = ?', [workflowId]);
      if (!workflow) throw notFound('workflow');
      const rows = await store.select<Omit<VersionSummary, 'createdAt'> & { createdAt: number }>(
        'Version',
        '"id", "number", "note", "publishedBy", "createdAt"',
        '"workflowId" = ? AND "number" IS NOT NULL',
        [workflowId],
      );
      return rows
        .sort((a, b) => b.number - a.number)
        .map((row) => ({ ...row, createdAt: new Date(row.createdAt).toISOString() }));
    },

    async view(id: string): Promise<VersionView> {
      const row = await find(id);
      return { ...row, file: JSON.parse(row.file) };
    },
  };
}
