'use client';

import { useQuery } from '@tanstack/react-query';
import type { ApprovalView, Decision } from '@/lib/services/approvals/schema';
import { Panel } from '../accounts/entrance';
import { api } from '../api/client';
import { Link } from '../ui/link';
import { ErrorState, Skeleton } from '../ui/states';
import { useFragment } from '../use-fragment';
import { ApprovalCard } from './approval-card';

const INBOX = (
  <Link href="/approvals" className="link">
    Open Approvals
  </Link>
);

/** The page behind the link in an e-mail or a Slack message. It needs no sign-in. */
export function LinkedApproval() {
  const token = useFragment();
  const { data, error, refetch } = useQuery({
    queryKey: ['approvals', { token }],
    queryFn: () => api.post<ApprovalView>('/approval-links/question', { token }),
    enabled: token !== undefined,
  });
  if (error?.code === 'NOT_FOUND')
    return (
      <Panel title="This link does not work" description={error.message}>
        {INBOX}
      </Panel>
    );
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton />;
  if (data.status === 'open' && data.fields.some(({ type }) => type === 'file')) {
    return (
      <Panel title={data.workflowName} description="This question asks for a file. Sign in to answer it.">
        {INBOX}
      </Panel>
    );
  }
  const send = (decision: Decision) => api.post('/approval-links/decision', { token, ...decision });
  return (
    <Panel title={data.workflowName}>
      <ApprovalCard key={data.id} approval={data} byLink={send} />
    </Panel>
  );
}
