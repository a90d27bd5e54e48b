'use client';

import { Check, RotateCw, X } from 'lucide-react';
import Link from 'next/link';
import type { MouseEvent, ReactNode } from 'react';
import type { ApprovalView, Decision } from '@/lib/services/approvals/schema';
import { api } from '../api/client';
import { fileUrl } from '../api/files';
import { useAction } from '../api/queries';
import { InputForm } from '../inputs/input-form';
import { LongText } from '../runs/value-parts';
import { ValueView } from '../runs/value-view';
import { Badge, type Tone } from '../ui/badge';
import { Button } from '../ui/button';
import { Notice } from '../ui/states';
import { Time } from '../ui/time';
import { toast } from '../ui/toast';

const PLAIN = { approve: 'Approve', reject: 'Reject', approved: 'Approved', rejected: 'Rejected', icon: Check };
const WORDS = {
  ask: { ...PLAIN, open: 'Needs an answer' },
  tool: { ...PLAIN, open: 'Wants to use a tool' },
  'outcome-unknown': {
    open: 'Outcome unknown',
    approve: 'Send again',
    reject: 'Do not send',
    approved: 'Sent again',
    rejected: 'Not sent again',
    icon: RotateCw,
  },
} satisfies Record<ApprovalView['kind'], unknown>;

const TONES: Record<ApprovalView['status'], Tone> = {
  open: 'warning',
  approved: 'success',
  rejected: 'danger',
  timeout: 'neutral',
  withdrawn: 'neutral',
};

/** A decided card leaves at once, so the second half of a double click would land on the next one. */
function ignoreRepeat(event: MouseEvent) {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

function DecisionForm({ approval }: { approval: ApprovalView }) {
  const words = WORDS[approval.kind];
  const decide = useAction(
    async (decision: Decision) => {
      await api.post(`/approvals/${approval.id}/decision`, decision);
      return decision.decision === 'approve' ? words.approved : words.rejected;
    },
    { refresh: ['/approvals', '/runs'], onSuccess: (outcome) => toast.success(`${outcome}: ${approval.workflowName}`) },
  );
  const chosen = decide.isPending || decide.isSuccess ? decide.variables.decision : undefined;
  return (
    <InputForm fields={approval.fields} onSubmit={(values) => decide.mutate({ decision: 'approve', values })}>
      {approval.kind === 'outcome-unknown' && (
        <Notice tone="warning">
          If it did arrive, <b>Send again</b> makes it happen twice. <b>Do not send</b> fails the step.
        </Notice>
      )}
      <div className="flex gap-2 max-sm:*:flex-1" onClickCapture={ignoreRepeat}>
        <Button
          type="submit"
          variant={approval.kind === 'outcome-unknown' ? 'secondary' : 'primary'}
          icon={words.icon}
          busy={chosen === 'approve'}
          disabled={!!chosen}
        >
          {words.approve}
        </Button>
        <Button
          icon={X}
          busy={chosen === 'reject'}
          disabled={!!chosen}
          onClick={() => decide.mutate({ decision: 'reject' })}
        >
          {words.reject}
        </Button>
      </div>
    </InputForm>
  );
}

export function ApprovalCard({ approval, checkbox }: { approval: ApprovalView; checkbox?: ReactNode }) {
  const { status, values, decidedBy, decidedAt, expiresAt } = approval;
  const outcome = { ...WORDS[approval.kind], timeout: 'Timed out', withdrawn: 'Withdrawn' }[status];
  return (
    <article aria-label={`${approval.workflowName}: ${approval.node}`} className="card grid grid-cols-1 gap-3 p-4">
      <header className="flex items-start justify-between gap-3">
        {checkbox}
        <div className="min-w-0 flex-1">
          <Link href={`/runs/${approval.runId}`} className="block truncate font-medium hover:underline">
            {approval.workflowName}
          </Link>
          <p className="text-faint text-xs">
            <code>{approval.node}</code> · asked <Time value={approval.createdAt} />
            {status === 'open' && expiresAt && (
              <>
                {' '}
                · times out <Time value={expiresAt} />
              </>
            )}
          </p>
        </div>
        <Badge tone={TONES[status]}>{outcome}</Badge>
      </header>
      <LongText text={approval.prompt} first={4000} className="text-[15px] leading-6" />
      {status === 'open' && <DecisionForm approval={approval} />}
      {values && Object.keys(values).length > 0 && <ValueView label="Answer" value={values} />}
      {approval.fields.map(({ name, type }) => {
        const id = values?.[name];
        return (
          type === 'file' &&
          typeof id === 'string' && (
            <a key={name} href={fileUrl(id)} download className="link">
              Download “{name}”
            </a>
          )
        );
      })}
      {decidedAt && (
        <p className="wrap-anywhere text-muted text-xs">
          {outcome}
          {decidedBy && ` by ${decidedBy}`}, <Time value={decidedAt} />
        </p>
      )}
    </article>
  );
}
