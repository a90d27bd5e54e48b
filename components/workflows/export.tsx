import { Download } from 'lucide-react';
import { useEffect } from 'react';
import type { WorkflowFile } from '@/lib/graph/workflow';
import type { ExportView } from '@/lib/services/workflows/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Dialog, SubmitOrCancel } from '../ui/dialog';
import { ErrorState, Notice, Skeleton } from '../ui/states';

function download(file: Pick<WorkflowFile, 'name'>, format = 'millrace'): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([`${JSON.stringify(file, null, 2)}\n`], { type: 'application/json' }));
  link.download = `${file.name.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-|-$/g, '') || 'workflow'}.${format}.json`;
  link.click();
  URL.revokeObjectURL(link.href);
}

function Omissions({ omitted }: Pick<ExportView, 'omitted'>) {
  if (omitted.length === 0) return <p>No secret or pinned output was found in it, so nothing is left out.</p>;
  return (
    <>
      <h3 className="mb-2 font-medium">Left out of the file</h3>
      <ul aria-label="Left out" className="divide-y rounded-md border">
        {omitted.map(({ kind, node, place, credential }) => (
          <li key={`${node} ${place} ${credential}`} className="wrap-anywhere px-3 py-2">
            {node && <code className="mr-1.5 text-muted text-xs">{node}</code>}
            {place}
            {kind === 'secret' && (
              <p className="text-muted text-xs">
                {credential ? (
                  <>
                    The file asks for the credential <code>{credential}</code> instead.
                  </>
                ) : (
                  <>
                    The file says <code>[removed]</code> instead.
                  </>
                )}
              </p>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}

interface ExportDialogProps {
  id: string;
  name: string;
  /** Brings the server's draft up to date first. */
  prepare?(): Promise<void>;
  onClose(): void;
}

/** Says what the file leaves out, before it is saved. */
export function ExportDialog({ id, name, prepare, onClose }: ExportDialogProps) {
  // Not a query: a cached answer could be that of an earlier draft.
  const { data, error, mutate } = useAction(
    async () => {
      await prepare?.();
      return api.get<ExportView>(`/workflows/${id}/export`);
    },
    {
      inlineError: true,
    },
  );
  useEffect(() => mutate(), [mutate]);
  const asFlow = useAction(() => api.get<{ name: string }>(`/workflows/${id}/export/anythingllm`), {
    inlineError: true,
    onSuccess(flow) {
      download(flow, 'anythingllm');
      onClose();
    },
  });
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={`Export “${name}”`}
      description="The draft as one file. It names credentials and variables, without their values."
    >
      {error && <ErrorState error={error} onRetry={mutate} />}
      {data ? <Omissions omitted={data.omitted} /> : !error && <Skeleton rows={1} />}
      {data && (
        <p className="mt-3 text-muted text-xs">
          A line of prompts, requests and scraping can also be{' '}
          <button type="button" className="link" onClick={() => asFlow.mutate()}>
            saved as an AnythingLLM flow
          </button>
          , without its model, and with a variable for each credential.
        </p>
      )}
      {asFlow.error && (
        <div className="mt-3">
          <Notice>{asFlow.error.message}</Notice>
        </div>
      )}
      <SubmitOrCancel
        onCancel={onClose}
        icon={Download}
        disabled={!data}
        onClick={() => {
          if (data) download(data.file);
          onClose();
        }}
      >
        Download
      </SubmitOrCancel>
    </Dialog>
  );
}
