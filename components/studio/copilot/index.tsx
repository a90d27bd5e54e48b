import { Sparkles } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { useCan } from '@/components/accounts/use-can';
import { onFirstUse } from '@/components/on-first-use';
import { setSearchParams } from '@/components/search-params';
import { Button } from '@/components/ui/button';
import { openCopilot } from './open';

export const CopilotPanel = onFirstUse(async () => (await import('./panel')).Panel);

export function useCopilotOpen(): boolean {
  const isAsked = useSearchParams().get('panel') === 'copilot';
  return useCan('edit') && isAsked;
}

export const closeCopilot = () => setSearchParams({ panel: undefined, ask: undefined });

export function CopilotButton() {
  const isOpen = useCopilotOpen();
  if (!useCan('edit')) return null;
  return (
    <Button
      icon={Sparkles}
      aria-expanded={isOpen}
      className="aria-expanded:bg-hover"
      onClick={() => (isOpen ? closeCopilot() : openCopilot())}
    >
      <span className="max-xl:sr-only">Copilot</span>
    </Button>
  );
}
