import { Sparkles } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/queries';
import { Composer } from '@/components/chat/composer';
import { ChatHeader, PendingTurn, useRunChat } from '@/components/chat/run-chat';
import { Transcript } from '@/components/chat/transcript';
import { Turn } from '@/components/chat/turn';
import { useDefaultModel } from '@/components/models/default-model';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { EmptyState, Notice } from '@/components/ui/states';
import type { RunView } from '@/lib/services/runs/schema';
import { SIDE_PANEL } from '../dock/playground-panel';
import { useSession } from '../state/context';
import { closeCopilot } from '.';
import { Changes } from './changes';
import { openCopilot } from './open';
import { useProposal } from './proposal';

/** Copilot remembers no more than these. */
const TURNS_SHOWN = 10;
const STARTERS = [
  'Explain what this workflow does.',
  'Mend the problems that the checks find.',
  'Why did the last run fail?',
];

function Introduction() {
  const starters = (
    <div className="grid gap-1.5">
      {STARTERS.map((starter) => (
        <Button key={starter} size="sm" onClick={() => openCopilot(starter)}>
          {starter}
        </Button>
      ))}
    </div>
  );
  return (
    <EmptyState icon={Sparkles} title="Build with Copilot" action={starters}>
      Say what to build or change. You accept or undo its edits, and it asks before it tests or publishes.
    </EmptyState>
  );
}

export function Panel() {
  const { workflowId, store, autosave } = useSession();
  const { session, sessionId, turns, last, underWay, stop } = useRunChat(`copilot.${workflowId}`);
  const model = useDefaultModel();
  const prepared = useSearchParams().get('ask') ?? '';

  const proposal = useProposal(last);
  const send = useAction(
    async (message: string) => {
      await autosave.settle();
      proposal.begin(store.getState().file);
      session.add(await api.post<RunView>(`/workflows/${workflowId}/copilot`, { message, conversation: sessionId }));
      openCopilot();
    },
    { inlineError: true },
  );

  return (
    <aside aria-label="Copilot" data-form className={SIDE_PANEL}>
      <ChatHeader
        title="Copilot"
        noun="conversation"
        turns={turns}
        busy={underWay}
        closeLabel="Close Copilot"
        onRestart={session.restart}
        onClose={closeCopilot}
      />
      <Transcript anchor={`${sessionId} ${send.submittedAt}`}>
        {turns.length === 0 && !send.isPending && <Introduction />}
        {turns.slice(-TURNS_SHOWN).map(({ runId }) => (
          <Turn key={runId} runId={runId} sent={undefined} onChange={session.update} />
        ))}
        {send.isPending && !underWay && <PendingTurn message={send.variables} />}
      </Transcript>
      <div className="grid grid-cols-1 gap-2 px-3 pb-3">
        <Changes proposal={proposal} held={underWay} />
        {model === null && (
          <Notice tone="warning">
            Copilot uses the workspace’s default model, and there is none.{' '}
            <Link href="/welcome" className="link">
              Set up a model
            </Link>
          </Notice>
        )}
        {send.error && <Notice>{send.error.message}</Notice>}
        <Composer
          key={prepared}
          initial={prepared}
          held={model === null || send.isPending}
          onSend={send.mutateAsync}
          onStop={stop}
        >
          {model && <span className="truncate px-1.5 text-faint text-xs">Model: {String(model.model)}</span>}
        </Composer>
      </div>
    </aside>
  );
}
