import { MillraceError } from '@/lib/errors';
import { withoutSecrets } from '@/lib/graph/secrets';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { importWorkflow } from '@/lib/importers';
import { formatBytes, LIMITS } from '@/lib/limits';
import { catalogue } from '@/lib/nodes/catalogue';
import type { Right } from '../access/rights';
import type { ExportView } from './schema';

export const exported = (file: WorkflowFile): ExportView => withoutSecrets(file, catalogue);

/** A secret that was typed into a node would give a reader more than their role does. */
export const asSeenWith = <View extends { file: WorkflowFile }>(rights: readonly Right[], view: View): View =>
  rights.includes('edit') ? view : { ...view, file: exported(view.file).file };

export async function imported(content: AsyncIterable<Uint8Array>) {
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
  return importWorkflow(Buffer.concat(chunks), catalogue);
}
