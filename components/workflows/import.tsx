import { CircleAlert, CircleCheck } from 'lucide-react';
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
import { Link } from '../ui/link';
import { toast } from '../ui/toast';
import { ImportReport, isPlain } from './import-report';

interface Outcome {
  key: number;
  name: string;
  imported?: ImportView;
  refusal?: string;
}

async function importFile(file: File, folder: string | undefined): Promise<Pick<Outcome, 'imported' | 'refusal'>> {
  if (file.size > LIMITS.importBytes) {
    return {
      refusal: `The file has ${formatFileSize(file.size)}, and the limit for an import is ${formatBytes(LIMITS.importBytes)}.`,
    };
  }
  const form = new FormData();
  form.set('file', file);
  return api.post<ImportView>('/imports', form, { search: { folder } }).then(
    (imported) => ({ imported }),
    (error: Error) => ({ refusal: error.message }),
  );
}

function Outcomes({ outcomes, onClose }: { outcomes: Outcome[]; onClose(): void }) {
  const count = outcomes.filter(({ imported }) => imported).length;
  return (
    <Dialog
      open
      wide
      onOpenChange={onClose}
      title={count > 0 ? `Imported ${formatCount(count, 'workflow')}` : 'Nothing was imported'}
    >
      <ul className="grid grid-cols-1 gap-3">
        {outcomes.map(({ key, name, imported, refusal }) => (
          <li key={key} className="flex gap-2">
            {imported ? (
              <CircleCheck role="img" aria-label="Imported" className="mt-0.5 size-4 shrink-0 text-success" />
            ) : (
              <CircleAlert role="img" aria-label="Not imported" className="mt-0.5 size-4 shrink-0 text-danger" />
            )}
            <div className="wrap-anywhere min-w-0 flex-1">
              {imported ? (
                <Link href={`/workflows/${imported.workflowId}`} className="link">
                  {name}
                </Link>
              ) : (
                <span className="font-medium">{name}</span>
              )}
              {imported ? (
                <ImportReport imported={imported} open={outcomes.length === 1} />
              ) : (
                <p className="text-muted">{refusal}</p>
              )}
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
      const imported = first?.imported;
      if (!imported || second || !isPlain(imported.report)) return setOutcomes(done);
      toast.success(`Imported ${first.name}.`, {
        label: 'Open',
        run: () => router.push(`/workflows/${imported.workflowId}`),
      });
    },
    { refresh: ['/workflows', '/credentials'] },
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
