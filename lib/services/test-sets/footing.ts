import { createHash } from 'node:crypto';
import { compile } from '@/lib/graph/compile';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import type { Reader } from '@/lib/platform/database';
import { isActiveTool } from '../tools';
import { digestOf } from '../workflows';

const LIVE = { archivedAt: null, publishedVersionId: { not: null } };

/** A digest of all that a result stands on: the file, the live workflows that it can call, and the variables of both. */
export async function footingOf(tables: Reader, workflowId: string, file: WorkflowFile): Promise<string> {
  const files = new Map([[workflowId, file]]);
  const variables = new Set<string>();
  for (const caller of files.values()) {
    const { resources } = compile(caller, catalogue);
    for (const { kind, name } of resources) if (kind === 'variable') variables.add(name);
    const named = resources.flatMap(({ kind, name }) => (kind === 'workflow' ? name : []));
    const offersAll = caller.nodes.some(({ config }) => config.useActiveWorkflows === true);
    const where = offersAll ? LIVE : { ...LIVE, id: { in: named } };
    const live = await tables.workflow.findMany({ where, select: { id: true, publishedVersionId: true } });
    const ids = live.flatMap(({ id, publishedVersionId }) => (files.has(id) ? [] : (publishedVersionId ?? [])));
    for (const version of await tables.version.findMany({ where: { id: { in: ids } } })) {
      const callee: WorkflowFile = JSON.parse(version.file);
      if (named.includes(version.workflowId) || isActiveTool(callee)) files.set(version.workflowId, callee);
    }
  }
  const parts = [...files].map(([id, each]) => `${id} ${digestOf(each)}`);
  for (const name of variables) {
    const select = { revision: true };
    const last = await tables.variableRevision.findFirst({ where: { name }, orderBy: { revision: 'desc' }, select });
    parts.push(`${name} ${last?.revision}`);
  }
  return createHash('sha256').update(parts.sort().join('\n')).digest('base64url');
}
