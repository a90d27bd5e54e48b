import { Sparkles } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { onFirstUse } from '@/components/on-first-use';
import { setSearchParams } from '@/components/search-params';
import { Button } from '@/components/ui/button';
import { openCopilot } from './open';

export const CopilotPanel = onFirstUse(async () => (await import('./panel')).Panel);

export const useCopilotOpen = () => useSearchParams().get('panel') === 'copilot';

export const closeCopilot = () => setSearchParams({ panel: undefined, ask: undefined });

export function CopilotButton() {
  const isOpen = useCopilotOpen();
  return (
    <Button
      icon={Sparkles}
      aria-expanded={isOpen}
      className="aria-expanded:bg-hover max-sm:hidden!"
      onClick={() => (isOpen ? closeCopilot() : openCopilot())}
    >
      <span className="max-xl:sr-only">Copilot</span>
    </Button>
  );
}
