import { SquarePen, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { FactList } from '../runs/fact-list';
import { addUsage } from '../runs/facts';
import { useRun } from '../runs/use-run';
import { IconButton } from '../ui/button';
import { openChatSession } from './chat-session';
import { Typing } from './message';
import { Question } from './turn';

/** A chat in the Studio, in which each turn is a run. It is kept in the browser under its name. */
export function useRunChat(name: string) {
  const [session] = useState(() => openChatSession(name));
  useEffect(() => session.shareWithOtherTabs(), [session]);
  const state = useStore(session.store);
  const lastId = state.turns.at(-1)?.runId;
  const last = useRun(lastId);
  const underWay = lastId !== undefined && !last.run?.endedAt && last.error?.status !== 404;
  const cancel = useAction((runId: string) => api.post(`/runs/${runId}/cancel`));
  return { ...state, session, last, underWay, stop: underWay ? () => cancel.mutate(lastId) : undefined };
}

interface HeaderProps {
  title: string;
  /** What this chat calls the turns that belong together. */
  noun: string;
  turns: ReturnType<typeof useRunChat>['turns'];
  /** It cannot begin anew just now. */
  busy: boolean;
  closeLabel: string;
  onRestart: () => void;
  onClose: () => void;
}

export function ChatHeader({ title, noun, turns, busy, closeLabel, onRestart, onClose }: HeaderProps) {
  return (
    <header className="flex h-11 shrink-0 items-center gap-1 border-b pr-2 pl-4">
      <h2 className="font-semibold">{title}</h2>
      <span title={`This ${noun}’s total`} className="flex-1 truncate px-1 text-faint text-xs tabular-nums">
        <FactList usage={turns.map(({ usage }) => usage).reduce(addUsage, null)} />
      </span>
      <IconButton icon={SquarePen} label={`New ${noun}`} disabled={turns.length === 0 || busy} onClick={onRestart} />
      <IconButton icon={X} label={closeLabel} onClick={onClose} />
    </header>
  );
}

/** A message whose run has not begun yet. */
export function PendingTurn({ message }: { message: string | undefined }) {
  return (
    <div className="grid grid-cols-1 gap-3">
      <Question input={{ message }} />
      <Typing />
    </div>
  );
}
