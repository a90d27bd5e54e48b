import { MessagesSquare, SquarePen, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { type InputField, isRequired } from '@/lib/graph/inputs';
import { fieldOf, type JsonObject } from '@/lib/json';
import type { RunView } from '@/lib/services/runs/schema';
import { api } from '../api/client';
import { uploadFile } from '../api/files';
import { useAction } from '../api/queries';
import { FactList } from '../runs/fact-list';
import { addUsage } from '../runs/facts';
import { useRun } from '../runs/use-run';
import { ShowMore } from '../runs/value-parts';
import { IconButton } from '../ui/button';
import { EmptyState, Notice } from '../ui/states';
import { openChatSession } from './chat-session';
import { Composer } from './composer';
import { Attachment, OtherInputs } from './extras';
import { Typing } from './message';
import { Transcript } from './transcript';
import { Question, Turn } from './turn';

const TURNS_AT_ONCE = 12;
const GIVEN_BY_A_TURN = ['message', 'sessionId', 'attachment'];

interface PlaygroundProps {
  workflowId: string;
  /** The workflow's Start variables. */
  inputs: InputField[];
  /** Why nothing can be sent just now. */
  obstacle: ReactNode;
  start: (input: JsonObject) => Promise<RunView>;
  onShow: (runId: string) => void;
  onClose: () => void;
}

/** A chat with the draft, in which each turn is a test run. */
export function Playground({ workflowId, inputs, obstacle, start, onShow, onClose }: PlaygroundProps) {
  const [session] = useState(() => openChatSession(workflowId));
  useEffect(() => session.shareWithOtherTabs(), [session]);
  const { sessionId, turns, inputs: others } = useStore(session.store);
  const [earlier, setEarlier] = useState({ sessionId, hidden: Math.max(turns.length - TURNS_AT_ONCE, 0) });
  const hidden = earlier.sessionId === sessionId ? earlier.hidden : 0;
  const [sent] = useState(new Map<string, JsonObject>());
  const [file, setFile] = useState<File>();
  const [asking, setAsking] = useState(false);
  const otherFields = inputs.filter(({ name }) => !GIVEN_BY_A_TURN.includes(name));

  const lastId = turns.at(-1)?.runId;
  const last = useRun(lastId);
  const underWay = lastId !== undefined && !last.run?.endedAt && last.error?.status !== 404;
  const stop = useAction((runId: string) => api.post(`/runs/${runId}/cancel`));
  const send = useAction(
    async (message: string) => {
      const uploaded = file && (await uploadFile(file));
      // A Start variable of the type "file" takes the id alone.
      const takesId = inputs.some(({ name, type }) => name === 'attachment' && type === 'file');
      const input = { ...others, message, sessionId, attachment: takesId ? uploaded?.id : uploaded };
      const run = await start(input);
      sent.set(run.id, input);
      session.add(run);
      setFile(undefined);
    },
    { inlineError: true },
  );

  function trySend(message: string) {
    if (!otherFields.some((field) => isRequired(field) && fieldOf(others, field.name) === undefined))
      return send.mutateAsync(message);
    setAsking(true);
    return Promise.reject();
  }

  function restart() {
    if (underWay) stop.mutate(lastId);
    session.restart();
    send.reset();
  }

  const usage = turns.map((turn) => turn.usage).reduce(addUsage, null);
  return (
    <>
      <header className="flex h-11 shrink-0 items-center gap-1 border-b pr-2 pl-4">
        <h2 className="font-semibold">Playground</h2>
        <span title="This session’s total" className="flex-1 truncate px-1 text-faint text-xs tabular-nums">
          <FactList usage={usage} />
        </span>
        <IconButton icon={SquarePen} label="New session" disabled={!lastId || send.isPending} onClick={restart} />
        <IconButton icon={X} label="Close the Playground" onClick={onClose} />
      </header>
      <Transcript anchor={`${sessionId} ${send.submittedAt}`}>
        {!lastId && !send.isPending && (
          <EmptyState icon={MessagesSquare} title="Chat with the draft">
            Each message is a test run, with real requests and model calls. The session stays the same, so memory works.
          </EmptyState>
        )}
        <ShowMore
          left={hidden}
          noun="earlier turn"
          onClick={() => setEarlier({ sessionId, hidden: Math.max(hidden - TURNS_AT_ONCE, 0) })}
        />
        {turns.slice(hidden).map(({ runId }) => (
          <Turn key={runId} runId={runId} sent={sent.get(runId)} onChange={session.update} onShow={onShow} />
        ))}
        {send.isPending && !underWay && (
          <div className="grid grid-cols-1 gap-3">
            <Question input={{ message: send.variables }} />
            <Typing />
          </div>
        )}
      </Transcript>
      <div className="grid grid-cols-1 gap-2 px-3 pb-3">
        {obstacle || (send.error && <Notice>{send.error.message}</Notice>)}
        <Composer
          held={Boolean(obstacle) || send.isPending}
          onSend={trySend}
          onStop={underWay ? () => stop.mutate(lastId) : undefined}
        >
          {otherFields.length > 0 && (
            <OtherInputs
              fields={otherFields}
              values={others}
              open={asking}
              onOpenChange={setAsking}
              onChange={(values) => session.store.setState({ inputs: values })}
            />
          )}
          <Attachment file={file} onChange={setFile} />
        </Composer>
      </div>
    </>
  );
}
