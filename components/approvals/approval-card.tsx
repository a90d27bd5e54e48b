'use client';

import clsx from 'clsx';
import type { ReactNode } from 'react';
import { describeAssignees, whyNotTheirs } from '@/lib/engine/deciders';
import type { ApprovalView, Decision } from '@/lib/services/approvals/schema';
import { useMe } from '../accounts/use-me';
import { fileUrl } from '../api/files';
import { formatDateTime } from '../format';
import { LongText } from '../runs/value-parts';
import { ValueView } from '../runs/value-view';
import { Badge, type Tone } from '../ui/badge';
import { Link } from '../ui/link';
import { Time } from '../ui/time';
import { DecisionForm } from './decision-form';
import { changedArguments } from './tool-arguments';
import { useMayDecide } from './use-may-decide';
import { WORDS } from './words';

const TONES: Record<ApprovalView['status'], Tone> = {
  open: 'warning',
  approved: 'success',
  rejected: 'danger',
  timeout: 'neutral',
  withdrawn: 'neutral',
};

function Answer({ approval: { tool, status, fields, values } }: { approval: ApprovalView }) {
  if (tool) {
    const sent = status === 'approved' ? values : null;
    const changed = sent ? changedArguments(tool, sent) : [];
    return (
      <>
        {changed.length > 0 && <ValueView label="As asked" value={{ ...tool.arguments, ...tool.fixed }} />}
        <ValueView
          label={changed.length > 0 ? 'As sent' : 'Arguments'}
          value={{ ...(sent ?? tool.arguments), ...tool.fixed }}
        />
        {changed.length > 0 && <p className="wrap-anywhere text-muted text-xs">Changed: {changed.join(', ')}</p>}
      </>
    );
  }
  if (!values || Object.keys(values).length === 0) return null;
  return (
    <>
      <ValueView label="Answer" value={values} />
      {fields.map(({ name, type }) => {
        const id = values[name];
        return (
          type === 'file' &&
          typeof id === 'string' && (
            <a key={name} href={fileUrl(id)} download className="link">
              Download “{name}”
            </a>
          )
        );
      })}
    </>
  );
}

function ForDeciders({ approval, children }: { approval: ApprovalView; children: ReactNode }) {
  const me = useMe();
  if (useMayDecide()(approval)) return children;
  return (
    <>
      <Answer approval={approval} />
      <p className="text-muted text-xs">
        {me?.rights.includes('approve')
          ? whyNotTheirs(approval.assignees, me)
          : 'Waiting for someone who may decide this.'}
      </p>
    </>
  );
}

interface ApprovalCardProps {
  approval: ApprovalView;
  /** It stands beside its run, and so does not name it. */
  inRun?: boolean;
  /** It is on the page of a signed link, through which its decision goes. */
  byLink?: (decision: Decision) => Promise<unknown>;
  checkbox?: ReactNode;
  onEdit?: () => void;
}

export function ApprovalCard({ approval, inRun, byLink, checkbox, onEdit }: ApprovalCardProps) {
  const { status, decidedBy, decidedAt, expiresAt } = approval;
  const outcome = { ...WORDS[approval.kind], timeout: 'Timed out', withdrawn: 'Withdrawn' }[status];
  return (
    <article
      aria-label={`${approval.workflowName}: ${approval.node}`}
      className={clsx('grid grid-cols-1 gap-3', !byLink && (inRun ? 'card border-warning/40 p-3' : 'card p-4'))}
    >
      <header className="flex items-start justify-between gap-3">
        {checkbox}
        <div className="min-w-0 flex-1">
          {!inRun && !byLink && (
            <Link href={`/runs/${approval.runId}`} className="block truncate font-medium hover:underline">
              {approval.workflowName}
            </Link>
          )}
          <p className="wrap-anywhere text-faint text-xs leading-5">
            {approval.nodeName} · asked <Time value={approval.createdAt} />
            {approval.assignees.length > 0 && ` · assigned to ${describeAssignees(approval.assignees)}`}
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
      <LongText text={approval.prompt} first={4000} className={clsx(!inRun && 'text-[15px] leading-6')} />
      {status !== 'open' ? (
        <Answer approval={approval} />
      ) : byLink ? (
        <DecisionForm approval={approval} quiet send={byLink} />
      ) : (
        <ForDeciders approval={approval}>
          <DecisionForm approval={approval} quiet={inRun} onEdit={onEdit} />
        </ForDeciders>
      )}
      {decidedAt && (
        <p className="wrap-anywhere text-muted text-xs">
          {outcome}
          {decidedBy && ` by ${decidedBy}`} on <time dateTime={decidedAt}>{formatDateTime(decidedAt)}</time>
        </p>
      )}
    </article>
  );
}
