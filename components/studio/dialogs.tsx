import { DraftDialog } from './drafting';
import { useSession, useStudio } from './state/context';
import { VersionHistory } from './versions';
import { ExportDraft } from './versions/export';

export function Dialogs() {
  const { store } = useSession();
  const dialog = useStudio((state) => state.dialog);
  const close = () => store.setState({ dialog: undefined });
  return (
    <>
      <VersionHistory open={dialog === 'versions'} onOpenChange={close} />
      <DraftDialog open={dialog === 'draft'} onOpenChange={close} />
      {dialog === 'export' && <ExportDraft onClose={close} />}
    </>
  );
}
