import { ThumbsDown, ThumbsUp } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { ChatReply, ConversationView } from '@/lib/services/conversations/schema';
import { Reply, Typing } from '../chat/message';
import { FileLink } from '../runs/value-parts';
import { Capture } from '../studio/tests/capture';
import { Badge } from '../ui/badge';
import { Link } from '../ui/link';
import { Time } from '../ui/time';

type Message = ConversationView['messages'][number];

const FORMS = {
  open: 'Waiting for the visitor',
  approved: 'Answered',
  rejected: 'Declined',
  timeout: 'Timed out',
  withdrawn: 'Withdrawn',
};

function Bubble({ ours, about, children }: { ours?: boolean; about: ReactNode; children: ReactNode }) {
  return (
    <article
      className={`grid max-w-[85%] grid-cols-1 gap-1 ${ours ? 'justify-items-end justify-self-end' : 'justify-items-start justify-self-start'}`}
    >
      <div
        className={`grid max-w-full grid-cols-1 gap-2 rounded-xl px-3 py-2 ${ours ? 'rounded-br-sm bg-accent-soft' : 'rounded-bl-sm bg-hover'}`}
      >
        {children}
      </div>
      <p className="flex flex-wrap items-center gap-x-2 px-1 text-muted text-xs">{about}</p>
    </article>
  );
}

function Answer({ status, text, files, sources, forms }: ChatReply) {
  const isAsking = forms.some((form) => form.status === 'open');
  return (
    <>
      {forms.map((form) => (
        <div key={form.id} className="rounded-lg border bg-surface px-2.5 py-1.5">
          <Reply text={form.prompt} />
          <p className="text-muted text-xs">{FORMS[form.status]}</p>
        </div>
      ))}
      {text && <Reply text={text} />}
      {files.map((file) => (
        <FileLink key={file.id} file={file} />
      ))}
      {sources.length > 0 && (
        <p className="wrap-anywhere text-muted text-xs">
          Sources: {[...new Set(sources.map(({ name }) => name))].join(', ')}
        </p>
      )}
      {status === 'working' && <Typing />}
      {status === 'waiting' && !isAsking && (
        <p className="text-warning">The run is waiting, for an approval or a time.</p>
      )}
      {status === 'failed' && <p className="text-danger">The run did not succeed. The visitor saw only an apology.</p>}
      {status === 'done' && !text && files.length === 0 && (
        <p className="text-muted">
          The run ended with no text, so the visitor got no answer. End it with a Message node.
        </p>
      )}
    </>
  );
}

/** One message, and the workflow's answer as the visitor saw it. */
export const Entry = memo(function Entry({ message }: { message: Message }) {
  const { kind, author, file, reply, rating, runId, createdAt } = message;
  const text = message.text || reply?.heard;
  const time = <Time value={createdAt} />;
  if (kind === 'joined' || kind === 'left') {
    return (
      <p className="text-center text-muted text-xs">
        {author} {kind} · {time}
      </p>
    );
  }
  if (kind === 'staff') {
    return (
      <Bubble
        ours
        about={
          <>
            {author} {time}
          </>
        }
      >
        <Reply text={message.text} />
      </Bubble>
    );
  }
  const Thumb = rating === 'up' ? ThumbsUp : ThumbsDown;
  const about = (
    <>
      {rating && (
        <Badge tone={rating === 'up' ? 'success' : 'danger'}>
          <Thumb aria-hidden className="size-3" /> {rating === 'up' ? 'Helpful' : 'Not helpful'}
        </Badge>
      )}
      <Link href={`/runs/${runId}`} className="link">
        Open the run
      </Link>
      {rating === 'down' && runId && <Capture small runId={runId} disliked={reply?.text ?? ''} />}
    </>
  );
  return (
    <>
      <Bubble about={time}>
        {file && <FileLink file={file} />}
        {text && (
          <p dir="auto" className="wrap-anywhere whitespace-pre-wrap">
            {text}
          </p>
        )}
      </Bubble>
      {reply && (
        <Bubble ours about={about}>
          <Answer {...reply} />
        </Bubble>
      )}
    </>
  );
});
