import { CircleAlert, CircleCheck } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { formatBytes, LIMITS } from '@/lib/limits';
import type { ImportView } from '@/lib/services/workflows/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { formatCount, formatFileSize } from '../format';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { FileButton } from '../ui/file-button';
import { toast } from '../ui/toast';

interface Outcome {
  key: number;
  name: string;
  workflowId?: string;
  /** Why it was refused, or what of it cannot run. */
  remarks: string[];
}

async function importFile(file: File, folder: string | undefined): Promise<Pick<Outcome, 'workflowId' | 'remarks'>> {
  if (file.size > LIMITS.importBytes) {
    return {
      remarks: [
        `The file has ${formatFileSize(file.size)}, and the limit for an import is ${formatBytes(LIMITS.importBytes)}.`,
      ],
    };
  }
  const form = new FormData();
  form.set('file', file);
  return api.post<ImportView>('/imports', form, { search: { folder } }).then(
    ({ workflowId, report }) => ({
      workflowId,
      remarks: report.unsupported.map(({ node, reason }) => `${node}: ${reason}`),
    }),
    (error: Error) => ({ remarks: [error.message] }),
  );
}

function Outcomes({ outcomes, onClose }: { outcomes: Outcome[]; onClose(): void }) {
  const count = outcomes.filter(({ workflowId }) => workflowId).length;
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={count > 0 ? `Imported ${formatCount(count, 'workflow')}` : 'Nothing was imported'}
    >
      <ul className="grid grid-cols-1 gap-3">
        {outcomes.map(({ key, name, workflowId, remarks }) => (
          <li key={key} className="flex gap-2">
            {workflowId ? (
              <CircleCheck role="img" aria-label="Imported" className="mt-0.5 size-4 shrink-0 text-success" />
            ) : (
              <CircleAlert role="img" aria-label="Not imported" className="mt-0.5 size-4 shrink-0 text-danger" />
            )}
            <div className="wrap-anywhere min-w-0">
              {workflowId ? (
                <Link href={`/workflows/${workflowId}`} prefetch={false} className="link">
                  {name}
                </Link>
              ) : (
                <span className="font-medium">{name}</span>
              )}
              <p className="whitespace-pre-line text-muted">{remarks.join('\n')}</p>
            </div>
          </li>
        ))}
      </ul>
      <DialogActions>
        <Button onClick={onClose}>Done</Button>
      </DialogActions>
    </Dialog>
  );
}

/** The button, and the whole window as a place to drop files. Each file becomes a new workflow. */
export function Import({ folder }: { folder: string | undefined }) {
  const router = useRouter();
  const [outcomes, setOutcomes] = useState<Outcome[]>([]);
  const importing = useAction(
    async (files: File[]) => {
      const done: Outcome[] = [];
      for (const file of files) done.push({ key: done.length, name: file.name, ...(await importFile(file, folder)) });
      const [first, second] = done;
      if (!first || second || first.remarks.length > 0) return setOutcomes(done);
      toast.success(`Imported ${first.name}.`, {
        label: 'Open',
        run: () => router.push(`/workflows/${first.workflowId}`),
      });
    },
    { refresh: ['/workflows'] },
  );
  return (
    <>
      <FileButton
        hint={`Drop to import${folder ? ` into ${folder}` : ''}`}
        busy={importing.isPending}
        onFiles={importing.mutate}
      >
        <span className="max-sm:sr-only">Import</span>
      </FileButton>
      {outcomes.length > 0 && <Outcomes outcomes={outcomes} onClose={() => setOutcomes([])} />}
    </>
  );
}
