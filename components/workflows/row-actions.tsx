import { Activity, Archive, ArchiveRestore, Copy, Download, Ellipsis, FolderInput } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import type { SavedDraft, WorkflowSummary } from '@/lib/services/workflows/schema';
import { Can } from '../accounts/can';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Button, IconButton } from '../ui/button';
import { confirm } from '../ui/confirm';
import { Menu, MenuItem, MenuSeparator } from '../ui/menu';
import { toast } from '../ui/toast';
import { ExportDialog } from './export';
import { MoveDialog } from './folders';

const refresh = ['/workflows'];

function useRestore({ id, name }: WorkflowSummary) {
  return useAction(() => api.post(`/workflows/${id}/restore`), {
    refresh,
    onSuccess: () => toast.success(`Restored “${name}”.`),
  });
}

export function Restore({ workflow }: { workflow: WorkflowSummary }) {
  const restore = useRestore(workflow);
  return (
    <Button
      size="sm"
      icon={ArchiveRestore}
      aria-label={`Restore ${workflow.name}`}
      busy={restore.isPending}
      onClick={() => restore.mutate()}
    >
      Restore
    </Button>
  );
}

export function RowActions({ workflow, folders }: { workflow: WorkflowSummary; folders: string[] }) {
  const { id, name, publishedVersion } = workflow;
  const router = useRouter();
  const [dialog, setDialog] = useState<'move' | 'export'>();
  const close = () => setDialog(undefined);
  const duplicate = useAction(() => api.post<SavedDraft>(`/workflows/${id}/duplicate`), {
    refresh,
    onSuccess: (copy) =>
      toast.success(`Duplicated “${name}”.`, { label: 'Open', run: () => router.push(`/workflows/${copy.id}`) }),
  });
  const restore = useRestore(workflow);
  const archive = useAction(() => api.delete(`/workflows/${id}`), {
    refresh,
    onSuccess: () => toast.success(`Archived “${name}”.`, { label: 'Undo', run: () => restore.mutate() }),
  });
  async function askToArchive() {
    const description =
      'It is published. Until you restore it, it takes no new runs, from the API or from other workflows. Its past runs stay.';
    const question = { title: `Archive “${name}”?`, description, action: 'Archive', danger: true };
    if (publishedVersion === null || (await confirm(question))) archive.mutate();
  }
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
        <MenuItem icon={Activity} onSelect={() => router.push(`/runs?workflowId=${id}`)}>
          Show runs
        </MenuItem>
        <Can right="edit">
          <MenuItem icon={Copy} onSelect={() => duplicate.mutate()}>
            Duplicate
          </MenuItem>
          <MenuItem icon={FolderInput} onSelect={() => setDialog('move')}>
            Move to folder…
          </MenuItem>
        </Can>
        <MenuItem icon={Download} onSelect={() => setDialog('export')}>
          Export…
        </MenuItem>
        <Can right="edit">
          <MenuSeparator />
          <MenuItem icon={Archive} danger onSelect={askToArchive}>
            Archive
          </MenuItem>
        </Can>
      </Menu>
      {dialog === 'move' && <MoveDialog workflow={workflow} folders={folders} onClose={close} />}
      {dialog === 'export' && <ExportDialog id={id} name={name} onClose={close} />}
    </>
  );
}
