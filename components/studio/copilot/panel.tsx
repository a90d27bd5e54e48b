import { Sparkles, SquarePen, X } from 'lucide-react';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import { useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/queries';
import { openChatSession } from '@/components/chat/chat-session';
import { Composer } from '@/components/chat/composer';
import { Typing } from '@/components/chat/message';
import { Transcript } from '@/components/chat/transcript';
import { Question, Turn } from '@/components/chat/turn';
import { useDefaultModel } from '@/components/models/default-model';
import { FactList } from '@/components/runs/fact-list';
import { addUsage } from '@/components/runs/facts';
import { useRun } from '@/components/runs/use-run';
import { Button, IconButton } from '@/components/ui/button';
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
  const [session] = useState(() => openChatSession(`copilot.${workflowId}`));
  useEffect(() => session.shareWithOtherTabs(), [session]);
  const { sessionId, turns } = useStore(session.store);
  const model = useDefaultModel();
  const prepared = useSearchParams().get('ask') ?? '';

  const lastId = turns.at(-1)?.runId;
  const last = useRun(lastId);
  const underWay = lastId !== undefined && !last.run?.endedAt && last.error?.status !== 404;
  const proposal = useProposal(last);
  const stop = useAction(() => api.post(`/runs/${lastId}/cancel`));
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
      <header className="flex h-11 shrink-0 items-center gap-1 border-b pr-2 pl-4">
        <h2 className="font-semibold">Copilot</h2>
        <span title="This conversation’s total" className="flex-1 truncate px-1 text-faint text-xs tabular-nums">
          <FactList usage={turns.map(({ usage }) => usage).reduce(addUsage, null)} />
        </span>
        <IconButton
          icon={SquarePen}
          label="New conversation"
          disabled={!lastId || underWay}
          onClick={session.restart}
        />
        <IconButton icon={X} label="Close Copilot" onClick={closeCopilot} />
      </header>
      <Transcript anchor={`${sessionId} ${send.submittedAt}`}>
        {!lastId && !send.isPending && <Introduction />}
        {turns.slice(-TURNS_SHOWN).map(({ runId }) => (
          <Turn key={runId} runId={runId} sent={undefined} onChange={session.update} />
        ))}
        {send.isPending && !underWay && (
          <div className="grid grid-cols-1 gap-3">
            <Question input={{ message: send.variables }} />
            <Typing />
          </div>
        )}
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
          onStop={underWay ? () => stop.mutate() : undefined}
        >
          {model && <span className="truncate px-1.5 text-faint text-xs">Model: {String(model.model)}</span>}
        </Composer>
      </div>
    </aside>
  );
}
