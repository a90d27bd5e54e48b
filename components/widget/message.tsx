import { FileText, ThumbsDown, ThumbsUp } from 'lucide-react';
import { memo } from 'react';
import type { ChatMessage, ChatReply, ChatSource } from '@/lib/services/conversations/schema';
import Markdown from '../chat/markdown';
import { Attachment } from './attachment';
import { useChat } from './context';
import { Question } from './question';
import { Tool } from './tool';

export const Typing = () => (
  <span className="typing" role="img" aria-label="Working">
    <i />
    <i />
    <i />
  </span>
);

export function Said({ text }: { text: string }) {
  return (
    <div className="bubble">
      <Markdown text={text} pictureOrigins={useChat().look.pictureOrigins} />
    </div>
  );
}

export const Written = ({ text }: { text: string }) => (
  <p className="bubble" dir="auto">
    <span className="unseen">You said: </span>
    {text}
  </p>
);

function Source({ name, page, passages }: ChatSource) {
  const place = page === null ? name : `${name}, page ${page}`;
  return (
    <li>
      {/^https?:\/\//.test(name) ? (
        <a href={name} target="_blank" rel="noreferrer nofollow">
          {place.replace(/^.*?\/\//, '')}
        </a>
      ) : (
        place
      )}
      {passages.map((passage) => (
        <blockquote key={passage}>{passage}</blockquote>
      ))}
    </li>
  );
}

function Answer({
  message,
  reply,
  streamed,
}: {
  message: ChatMessage;
  reply: ChatReply;
  streamed: string | undefined;
}) {
  const { visit } = useChat();
  const { status, files, sources, forms } = reply;
  const text = status === 'working' || status === 'waiting' ? streamed : reply.text;
  const isAsking = forms.some((form) => form.status === 'open');
  const hasAnswer = !!text || files.length > 0;
  const thumb = (rating: 'up' | 'down') => ({
    'aria-pressed': message.rating === rating,
    onClick: () => visit.rate(message, message.rating === rating ? null : rating),
  });
  return (
    <article className="theirs" aria-label="Answer" aria-busy={status === 'working'}>
      {forms.map((form) => (
        <Question key={form.id} {...form} />
      ))}
      {text ? <Said text={text} /> : status === 'working' && !isAsking && <Typing />}
      {status === 'waiting' && !isAsking && (
        <p className="aside">This may take a while. The answer will appear here, even if you leave and come back.</p>
      )}
      {status === 'failed' && <p className="bubble error">Sorry, that could not be answered. Please try again.</p>}
      {status === 'done' && !hasAnswer && <p className="aside">Your message was received.</p>}
      {files.map((file) => (
        <Attachment key={file.id} file={file} label="Listen" autoPlay={() => visit.spoken.delete(message.key)} />
      ))}
      {sources.length > 0 && (
        <details className="sources">
          <summary>
            <FileText aria-hidden />
            {sources.length} {sources.length === 1 ? 'source' : 'sources'}
          </summary>
          <ol>
            {sources.map((source) => (
              <Source key={`${source.name} ${source.page}`} {...source} />
            ))}
          </ol>
        </details>
      )}
      {status === 'done' && hasAnswer && (
        <div className="thumbs">
          <Tool icon={ThumbsUp} label="Helpful" {...thumb('up')} />
          <Tool icon={ThumbsDown} label="Not helpful" {...thumb('down')} />
        </div>
      )}
    </article>
  );
}

export const Message = memo(function Message({
  message,
  streamed,
}: {
  message: ChatMessage;
  streamed: string | undefined;
}) {
  const { kind, author, file, voice, reply } = message;
  const text = message.text || reply?.heard;
  if (kind === 'joined' || kind === 'left') return <p className="event">{`${author} ${kind} the conversation`}</p>;
  if (kind === 'staff') {
    return (
      <article className="theirs">
        <small>{author}</small>
        <Said text={message.text} />
      </article>
    );
  }
  return (
    <>
      <div className="mine">
        {file && <Attachment file={file} label={voice ? 'Voice message' : undefined} />}
        {text && <Written text={text} />}
      </div>
      {reply && <Answer message={message} reply={reply} streamed={streamed} />}
    </>
  );
});
