import { MillraceError } from '@/lib/errors';
import { credentialInput } from '@/lib/graph/credentials/shapes';
import { withoutSecrets } from '@/lib/graph/secrets';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { damaged } from '@/lib/importers/format';
import { formatBytes, LIMITS } from '@/lib/limits';
import { catalogue } from '@/lib/nodes/catalogue';
import type { Right } from '@/lib/rights';
import type { WorkspaceServices } from '..';
import { translateFile } from './importer';
import type { ExportView, ImportView } from './schema';

export const exported = (file: WorkflowFile): ExportView => withoutSecrets(file, catalogue);

/** A secret that was typed into a node would give a reader more than their role does. */
export const asSeenWith = <View extends { file: WorkflowFile }>(rights: readonly Right[], view: View): View =>
  rights.includes('edit') ? view : { ...view, file: exported(view.file).file };

export const laidOut = async (file: WorkflowFile) =>
  (await import('@/lib/graph/layout')).layOutMissing(file, catalogue);

export async function exportedToAnythingLlm(file: WorkflowFile) {
  const { toAnythingLlm } = await import('@/lib/importers/anythingllm/export');
  return toAnythingLlm(exported(file).file, catalogue);
}

export async function readImport(content: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of content) {
    bytes += chunk.length;
    if (bytes > LIMITS.importBytes) {
      const message = `The file is larger than ${formatBytes(LIMITS.importBytes)}, the limit for an import.`;
      throw new MillraceError('FILE_TOO_LARGE', message);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

type Workspace = Pick<WorkspaceServices, 'id' | 'models' | 'vault' | 'workflows'>;

/** Makes a draft, and a credential of each secret in the file. If it fails, it leaves neither. */
export async function importInto(
  { id, models, vault, workflows }: Workspace,
  bytes: Uint8Array,
  folder?: string | null,
): Promise<ImportView> {
  const taken = new Set((await vault.list()).map(({ name }) => name));
  const { file, report, credentials } = await translateFile(id, {
    bytes,
    defaultModel: (await models.getDefault()).model,
    credentials: taken,
  });
  const made: string[] = [];
  try {
    for (const { name, value, hosts } of credentials) {
      const { data, error } = credentialInput.safeParse({ type: 'secret', value, hosts });
      if (error)
        throw damaged(
          `The secret for ${name} cannot be kept for the hosts that it goes to. ${error.issues[0]?.message}.`,
        );
      await vault.put(name, data, { onlyNew: true });
      made.push(name);
    }
    return { workflowId: (await workflows.create(file, folder)).id, report };
  } catch (error) {
    for (const name of made) await vault.remove(name, { force: true });
    throw error;
  }
}
