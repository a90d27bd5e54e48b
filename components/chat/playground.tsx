import { MessagesSquare } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type InputField, isRequired } from '@/lib/graph/inputs';
import { fieldOf, type JsonObject } from '@/lib/json';
import type { RunView } from '@/lib/services/runs/schema';
import { uploadFile } from '../api/files';
import { useAction } from '../api/queries';
import { ShowMore } from '../runs/value-parts';
import { EmptyState, Notice } from '../ui/states';
import { Composer } from './composer';
import { Attachment, OtherInputs } from './extras';
import { ChatHeader, PendingTurn, useRunChat } from './run-chat';
import { Transcript } from './transcript';
import { Turn } from './turn';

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
  const { session, sessionId, turns, inputs: others, underWay, stop } = useRunChat(workflowId);
  const [earlier, setEarlier] = useState({ sessionId, hidden: Math.max(turns.length - TURNS_AT_ONCE, 0) });
  const hidden = earlier.sessionId === sessionId ? earlier.hidden : 0;
  const [sent] = useState(new Map<string, JsonObject>());
  const [file, setFile] = useState<File>();
  const [asking, setAsking] = useState(false);
  const otherFields = inputs.filter(({ name }) => !GIVEN_BY_A_TURN.includes(name));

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
    stop?.();
    session.restart();
    send.reset();
  }

  return (
    <>
      <ChatHeader
        title="Playground"
        noun="session"
        turns={turns}
        busy={send.isPending}
        closeLabel="Close the Playground"
        onRestart={restart}
        onClose={onClose}
      />
      <Transcript anchor={`${sessionId} ${send.submittedAt}`}>
        {turns.length === 0 && !send.isPending && (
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
        {send.isPending && !underWay && <PendingTurn message={send.variables} />}
      </Transcript>
      <div className="grid grid-cols-1 gap-2 px-3 pb-3">
        {obstacle || (send.error && <Notice>{send.error.message}</Notice>)}
        <Composer held={Boolean(obstacle) || send.isPending} onSend={trySend} onStop={stop}>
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
