import { onFirstUse } from '@/components/on-first-use';
import { useSession, useStudio } from './state/context';

const History = onFirstUse(async () => (await import('./versions/history')).History);
const Drafting = onFirstUse(async () => (await import('./drafting/dialog')).Drafting);
const ExportDialog = onFirstUse(async () => (await import('@/components/workflows/export')).ExportDialog);

export function Dialogs() {
  const { store, workflowId, autosave } = useSession();
  const dialog = useStudio((state) => state.dialog);
  const name = useStudio(({ file }) => file.name);
  const close = () => store.setState({ dialog: undefined });
  return (
    <>
      {dialog === 'versions' && <History onClose={close} />}
      {dialog === 'draft' && <Drafting onClose={close} />}
      {dialog === 'export' && (
        <ExportDialog id={workflowId} name={name} prepare={() => autosave.settle()} onClose={close} />
      )}
    </>
  );
}
