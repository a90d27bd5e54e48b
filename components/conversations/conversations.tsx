'use client';

import clsx from 'clsx';
import { MessagesSquare, ThumbsDown, ThumbsUp } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ConversationSummary } from '@/lib/services/conversations/schema';
import type { WorkflowSummary } from '@/lib/services/workflows/schema';
import { useApiList } from '../api/queries';
import { setSearchParams } from '../search-params';
import { Page } from '../shell/page';
import { Badge } from '../ui/badge';
import { Select } from '../ui/input';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { Time } from '../ui/time';
import { Conversation, visitorName } from './conversation';

const KINDS = { '': 'All conversations', taken: 'Taken over', down: 'With a thumb down', up: 'With a thumb up' };

function Row({ conversation, isOpen }: { conversation: ConversationSummary; isOpen: boolean }) {
  const { id, preview, workflowName, takenBy, ups, downs, updatedAt } = conversation;
  return (
    <li>
      <button
        type="button"
        aria-current={isOpen}
        onClick={() => setSearchParams({ open: id })}
        className={clsx(
          'grid w-full grid-cols-1 gap-0.5 px-3 py-2.5 text-left -outline-offset-2',
          isOpen ? 'bg-accent-soft' : 'hover:bg-hover',
        )}
      >
        <span className="flex items-baseline justify-between gap-3">
          <span className="truncate font-medium">{visitorName(conversation)}</span>
          <span className="shrink-0 text-muted text-xs">
            <Time value={updatedAt} />
          </span>
        </span>
        <span className="truncate text-muted">{preview}</span>
        <span className="flex h-5 items-center gap-1">
          <span className="flex-1 truncate text-muted text-xs">{workflowName}</span>
          {ups > 0 && (
            <Badge tone="success">
              <ThumbsUp role="img" aria-label="Thumbs up" className="size-3" /> {ups}
            </Badge>
          )}
          {downs > 0 && (
            <Badge tone="danger">
              <ThumbsDown role="img" aria-label="Thumbs down" className="size-3" /> {downs}
            </Badge>
          )}
          {takenBy && <Badge tone="warning">Taken over</Badge>}
        </span>
      </button>
    </li>
  );
}

export function Conversations() {
  const params = useSearchParams();
  const [workflowId, only, open] = ['workflowId', 'only', 'open'].map((name) => params.get(name) || undefined);
  const query = useApiList<ConversationSummary>('/conversations', {
    search: { workflowId, only },
    refetchInterval: 5000,
  });
  const workflows = useApiList<WorkflowSummary>('/workflows').data ?? [];
  const choice = (name: string, label: string, options: [string, string][]) => (
    <Select
      aria-label={label}
      className="sm:w-44"
      value={params.get(name) ?? ''}
      onChange={({ target }) => setSearchParams({ [name]: target.value })}
    >
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </Select>
  );
  const filters = (
    <div className={clsx('grid grid-cols-2 gap-2', open && 'max-lg:hidden')}>
      {choice('workflowId', 'Workflow', [
        ['', 'All workflows'],
        ...workflows.map(({ id, name }): [string, string] => [id, name]),
      ])}
      {choice('only', 'Show', Object.entries(KINDS))}
    </div>
  );
  const empty =
    workflowId || only ? (
      <EmptyState icon={MessagesSquare} title="No conversation matches" />
    ) : (
      <EmptyState icon={MessagesSquare} title="No conversations yet">
        Publish a workflow with a Web Chat trigger. What its visitors write appears here.
      </EmptyState>
    );
  const isSplit = open !== undefined || Boolean(query.data?.length);
  return (
    <Page title="Conversations" description="What visitors wrote in your web chats." actions={filters}>
      <div
        className={clsx(
          'grid grid-cols-1 gap-4',
          isSplit && 'lg:h-[calc(100dvh-11rem)] lg:min-h-96 lg:grid-cols-[20rem_minmax(0,1fr)]',
        )}
      >
        <div className={clsx('grid grid-cols-1 content-start gap-3 lg:overflow-y-auto', open && 'max-lg:hidden')}>
          <Listing query={query} empty={empty}>
            {(conversations) => (
              <ul aria-label="Conversations" className="card h-max divide-y overflow-hidden">
                {conversations.map((conversation) => (
                  <Row key={conversation.id} conversation={conversation} isOpen={conversation.id === open} />
                ))}
              </ul>
            )}
          </Listing>
        </div>
        {open && <Conversation key={open} id={open} />}
        {isSplit && !open && (
          <div className="grid place-items-center rounded-lg border border-dashed max-lg:hidden">
            <EmptyState icon={MessagesSquare} title="Choose a conversation" />
          </div>
        )}
      </div>
    </Page>
  );
}
