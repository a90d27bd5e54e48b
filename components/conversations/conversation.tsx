import { ArrowLeft, Bot, Hand } from 'lucide-react';
import { useRef } from 'react';
import type { ConversationSummary, ConversationView } from '@/lib/services/conversations/schema';
import { useCan } from '../accounts/use-can';
import { useMe } from '../accounts/use-me';
import { api } from '../api/client';
import { useAction, useApi } from '../api/queries';
import { Composer } from '../chat/composer';
import { randomKey } from '../chat/sending';
import { Transcript } from '../chat/transcript';
import { setSearchParams } from '../search-params';
import { Button, IconButton } from '../ui/button';
import { ErrorState, Skeleton } from '../ui/states';
import { Entry } from './entry';

const refresh = ['/conversations'];

export const visitorName = ({ id, visitor }: ConversationSummary) => visitor ?? `Visitor ${id.slice(-4).toUpperCase()}`;

function Answering({ id, takenBy }: ConversationView) {
  const path = `/conversations/${id}`;
  const canAnswer = useCan('approve');
  const isMine = takenBy === useMe()?.user?.email;
  const pass = useAction((how: string) => api.post(`${path}/${how}`), { refresh });
  // A text that is sent again after a failure keeps its key, since the first try may have arrived.
  const unconfirmed = useRef<{ key: string; text: string }>(undefined);
  const send = useAction(
    async (text: string) => {
      if (unconfirmed.current?.text !== text) unconfirmed.current = { key: randomKey(), text };
      await api.post(`${path}/messages`, unconfirmed.current);
      unconfirmed.current = undefined;
    },
    { refresh },
  );
  const handBack = (
    <Button variant="ghost" icon={Bot} busy={pass.isPending} onClick={() => pass.mutate('hand-back')}>
      Hand back
    </Button>
  );
  if (isMine && canAnswer) {
    return (
      <Composer held={send.isPending} onSend={send.mutateAsync} onStop={undefined}>
        {handBack}
      </Composer>
    );
  }
  return (
    <div className="flex flex-wrap items-center justify-end gap-2">
      <p className="wrap-anywhere flex-1 basis-40 text-muted">
        {takenBy ? `${takenBy} is answering.` : 'The workflow answers this visitor.'}
      </p>
      {canAnswer && takenBy && handBack}
      {canAnswer && (
        <Button variant="primary" icon={Hand} busy={pass.isPending} onClick={() => pass.mutate('take-over')}>
          Take over
        </Button>
      )}
    </div>
  );
}

export function Conversation({ id }: { id: string }) {
  const { data, error, refetch } = useApi<ConversationView>(`/conversations/${encodeURIComponent(id)}`, {
    refetchInterval: 2000,
  });
  return (
    <section aria-label="Open conversation" className="card flex min-h-0 flex-col max-lg:h-[calc(100dvh-11rem)]">
      <header className="flex h-14 shrink-0 items-center gap-2 border-b px-4">
        <IconButton
          icon={ArrowLeft}
          label="Back to the list"
          className="-ml-2 lg:hidden"
          onClick={() => setSearchParams({ open: undefined })}
        />
        <div className="min-w-0">
          <h2 className="truncate font-semibold">{data ? visitorName(data) : 'Conversation'}</h2>
          {data && (
            <p className="truncate text-muted text-xs">{`${data.workflowName} · ${data.visitor ? 'Signed in' : 'Anonymous'}`}</p>
          )}
        </div>
      </header>
      {data ? (
        <>
          <Transcript anchor={data.messages.findLast(({ kind }) => kind !== 'visitor')?.position}>
            {data.messages.map((message) => (
              <Entry key={message.position} message={message} />
            ))}
          </Transcript>
          <footer className="border-t p-3">
            <Answering {...data} />
          </footer>
        </>
      ) : (
        <div className="p-4">{error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton />}</div>
      )}
    </section>
  );
}
