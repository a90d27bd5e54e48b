import dynamic from 'next/dynamic';
import { useSession, useStudio } from '../state/context';

const ExportDialog = dynamic(async () => (await import('@/components/workflows/export')).ExportDialog, { ssr: false });

export function ExportDraft({ onClose }: { onClose(): void }) {
  const { workflowId, autosave } = useSession();
  const name = useStudio(({ file }) => file.name);
  return <ExportDialog id={workflowId} name={name} prepare={() => autosave.settle()} onClose={onClose} />;
}
