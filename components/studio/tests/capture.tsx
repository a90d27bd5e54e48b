import { FlaskConical } from 'lucide-react';
import { useCan } from '@/components/accounts/use-can';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/queries';
import { onFirstUse } from '@/components/on-first-use';
import { Button } from '@/components/ui/button';
import { toast } from '@/components/ui/toast';
import type { CapturedCase } from '@/lib/services/test-sets/schema';

const CaseEditor = onFirstUse(async () => (await import('./case-editor')).CaseEditor);

const QUOTED_CHARACTERS = 1000;

interface CaptureProps {
  runId: string;
  small?: boolean;
  /** The run's answer, if the visitor found it unhelpful. The case then asks for a better one, by any path. */
  disliked?: string | undefined;
}

/** Opens a past run as a new test case, with its input, its decisions and the answers to its writes. */
export function Capture({ runId, small, disliked }: CaptureProps) {
  const capture = useAction(() => api.get<CapturedCase>(`/runs/${runId}/test-case`));
  if (!useCan('edit')) return null;
  const better = disliked !== undefined && {
    expect: {
      rubric: `It is more helpful than this answer, which was disliked:\n${disliked.slice(0, QUOTED_CHARACTERS)}`,
    },
  };
  return (
    <>
      <Button size={small ? 'sm' : 'md'} icon={FlaskConical} busy={capture.isPending} onClick={() => capture.mutate()}>
        Add as a test
      </Button>
      {capture.data && (
        <CaseEditor
          workflowId={capture.data.workflowId}
          initial={{ ...capture.data.case, ...better }}
          onSaved={() => toast.success('The case is in the workflow’s Tests tab.')}
          onClose={capture.reset}
        />
      )}
    </>
  );
}
