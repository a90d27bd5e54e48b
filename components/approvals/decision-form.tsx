import { Lock, X } from 'lucide-react';
import { type MouseEvent, useState } from 'react';
import type { ApprovalView, Decision } from '@/lib/services/approvals/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { InputForm } from '../inputs/input-form';
import { ValueTree } from '../runs/value-tree';
import { Button } from '../ui/button';
import { Notice } from '../ui/states';
import { toast } from '../ui/toast';
import { approvalOf, argumentFields } from './tool-arguments';
import { WORDS } from './words';

/** A decided card leaves at once, so the second half of a double click would land on the next one. */
function ignoreRepeat(event: MouseEvent) {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

interface DecisionFormProps {
  approval: ApprovalView;
  /** What follows from the decision is in view, so it needs no toast. */
  quiet?: boolean | undefined;
  onEdit?: (() => void) | undefined;
  send?: (decision: Decision) => Promise<unknown>;
}

export function DecisionForm({
  approval,
  quiet,
  onEdit,
  send = (decision) => api.post(`/approvals/${approval.id}/decision`, decision),
}: DecisionFormProps) {
  const { tool, kind } = approval;
  const words = WORDS[kind];
  const [edited, setEdited] = useState(false);
  const decide = useAction(
    async (decision: Decision) => {
      await send(decision).catch((error) => {
        // The card is about to leave, and would take a message of its own along.
        if (error.code === 'ALREADY_DECIDED') toast.error(error.message);
        throw error;
      });
      if (!quiet)
        toast.success(`${decision.decision === 'approve' ? words.approved : words.rejected}: ${approval.workflowName}`);
    },
    { refresh: ['/approvals', '/runs'], inlineError: true },
  );
  const chosen = decide.isPending || decide.isSuccess ? decide.variables.decision : undefined;
  return (
    <InputForm
      fields={tool ? argumentFields(tool) : approval.fields}
      initial={tool?.arguments}
      onEdit={() => {
        setEdited(true);
        onEdit?.();
      }}
      onSubmit={(values) => decide.mutate(tool ? approvalOf(tool, values) : { decision: 'approve', values })}
    >
      {tool && Object.keys(tool.fixed).length > 0 && (
        <div className="rounded-md bg-sunken px-3 py-2">
          <p className="flex items-center gap-1.5 text-muted text-xs">
            <Lock aria-hidden className="size-3" />
            Fixed by the workflow’s author
          </p>
          <ValueTree value={tool.fixed} />
        </div>
      )}
      {kind === 'outcome-unknown' && (
        <Notice tone="warning">
          If it did arrive, <b>Send again</b> makes it happen twice. <b>Do not send</b> fails the step.
        </Notice>
      )}
      {decide.error && <Notice>{decide.error.message}</Notice>}
      <div className="flex gap-2 max-sm:*:flex-1" onClickCapture={ignoreRepeat}>
        <Button
          type="submit"
          variant={kind === 'outcome-unknown' ? 'secondary' : 'primary'}
          icon={words.icon}
          busy={chosen === 'approve'}
          disabled={!!chosen}
        >
          {tool && edited ? 'Approve with changes' : words.approve}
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
