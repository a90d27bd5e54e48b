import { MessagesSquare } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { useCallback } from 'react';
import { formatCount } from '@/components/format';
import { onFirstUse } from '@/components/on-first-use';
import { setSearchParams } from '@/components/search-params';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/states';
import { useSession, useStudio } from '../state/context';
import { blockingCount, showsCanvas } from '../state/store';
import { startTest } from './step-actions';

const Playground = onFirstUse(async () => (await import('@/components/chat/playground')).Playground);

export const SIDE_PANEL =
  'flex min-h-0 shrink-0 flex-col bg-surface max-md:fixed max-md:inset-0 max-md:z-30 md:w-88 md:border-l 2xl:w-104';

export const usePlaygroundOpen = () => useSearchParams().get('panel') === 'playground';

export function togglePlayground(): void {
  setSearchParams({ panel: new URLSearchParams(location.search).get('panel') === 'playground' ? '' : 'playground' });
}

export function PlaygroundButton() {
  return (
    <Button
      icon={MessagesSquare}
      aria-expanded={usePlaygroundOpen()}
      className="aria-expanded:bg-hover"
      onClick={togglePlayground}
    >
      <span className="max-lg:sr-only">Playground</span>
    </Button>
  );
}

/** The chat beside the draft, which `?panel=playground` opens. */
export function PlaygroundPanel() {
  const session = useSession();
  const { store, workflowId } = session;
  const inputs = useStudio(({ compiled }) => compiled.inputs);
  const blocking = useStudio(blockingCount);
  const problem = useStudio(({ problems }) => problems.find(({ blocking }) => blocking)?.message);
  const show = useCallback(
    (runId: string) => store.setState((state) => ({ runId, dock: showsCanvas(state) ? state.dock : 'test' })),
    [store],
  );
  const obstacle = blocking > 0 && (
    <Notice tone="warning">
      Fix {formatCount(blocking, 'problem')} first. {problem}
    </Notice>
  );
  return (
    <aside aria-label="Playground" data-form className={SIDE_PANEL}>
      <Playground
        workflowId={workflowId}
        inputs={inputs}
        obstacle={obstacle}
        start={(input) => startTest(session, { input })}
        onShow={show}
        onClose={togglePlayground}
      />
    </aside>
  );
}
