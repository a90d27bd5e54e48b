import dynamic from 'next/dynamic';
import { DraftDialog } from './drafting';
import { useSession, useStudio } from './state/context';
import { VersionHistory } from './versions';

const ExportDialog = dynamic(async () => (await import('@/components/workflows/export')).ExportDialog, { ssr: false });

export function Dialogs() {
  const { store, workflowId } = useSession();
  const dialog = useStudio((state) => state.dialog);
  const name = useStudio(({ file }) => file.name);
  const close = () => store.setState({ dialog: undefined });
  return (
    <>
      <VersionHistory open={dialog === 'versions'} onOpenChange={close} />
      <DraftDialog open={dialog === 'draft'} onOpenChange={close} />
      {dialog === 'export' && <ExportDialog id={workflowId} name={name} onClose={close} />}
    </>
  );
}
