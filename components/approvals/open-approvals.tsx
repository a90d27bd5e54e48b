import clsx from 'clsx';
import { ArrowUp } from 'lucide-react';
import { type ComponentProps, useState } from 'react';
import type { ApprovalView, Decision } from '@/lib/services/approvals/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { formatCount } from '../format';
import { Button } from '../ui/button';
import { confirm } from '../ui/confirm';
import { toast } from '../ui/toast';
import { ApprovalCard } from './approval-card';
import { useMayDecide } from './use-may-decide';

const VERBS = { approve: 'Approve', reject: 'Reject' };

/** One with fields to fill in, or about a write that may have happened, needs a look of its own. */
const needsNoLook = ({ fields, kind }: ApprovalView) => fields.length === 0 && kind !== 'outcome-unknown';

function Checkbox(props: ComponentProps<'input'>) {
  return <input type="checkbox" {...props} className="my-0.5 size-5 shrink-0 sm:size-4 accent-accent" />;
}

function BulkButton({ ids, decision }: { ids: string[]; decision: Decision['decision'] }) {
  const verb = VERBS[decision];
  const decide = useAction(
    async (chosen: string[]) => {
      const results = await Promise.allSettled(chosen.map((id) => api.post(`/approvals/${id}/decision`, { decision })));
      const refused = results.filter((result) => result.status === 'rejected');
      if (refused[0])
        toast.error(`${refused.length} of ${chosen.length} could not be decided. ${refused[0].reason.message}`);
      else toast.success(`Decided ${formatCount(chosen.length, 'question')}.`);
    },
    { refresh: ['/approvals', '/runs'] },
  );
  async function ask() {
    const title = `${verb} ${formatCount(ids.length, 'question')}?`;
    if (await confirm({ title, description: 'Their runs go on at once. This cannot be undone.', action: verb }))
      decide.mutate(ids);
  }
  return (
    <Button disabled={ids.length === 0} busy={decide.isPending} onClick={ask}>
      {verb} {ids.length || ''}
    </Button>
  );
}

/** Takes the approvals newest first. New ones wait behind a button, so that no card moves under a finger. */
export function OpenApprovals({ approvals }: { approvals: ApprovalView[] }) {
  const mayDecide = useMayDecide();
  const isPlain = (approval: ApprovalView) => needsNoLook(approval) && mayDecide(approval);
  const newest = approvals[0]?.createdAt ?? '';
  const [shownUpTo, setShownUpTo] = useState(newest);
  const [selected, setSelected] = useState<string[]>([]);
  // A decision in bulk would send the arguments as the model gave them, and lose the changes.
  const [edited, setEdited] = useState<string[]>([]);
  const shown = approvals.filter(({ createdAt }) => createdAt <= shownUpTo);
  if (shown.length === 0 && newest !== shownUpTo) setShownUpTo(newest);
  const held = approvals.length - shown.length;
  const offersBulk = shown.filter(isPlain).length > 1;
  const plain = shown.flatMap((approval) => (isPlain(approval) && !edited.includes(approval.id) ? [approval.id] : []));
  const chosen = plain.filter((id) => selected.includes(id));
  return (
    <>
      {held > 0 && (
        <Button
          variant="primary"
          icon={ArrowUp}
          onClick={() => setShownUpTo(newest)}
          className="fixed top-14 right-4 z-10 md:top-8 md:right-8"
        >
          Show {formatCount(held, 'new question')}
        </Button>
      )}
      {offersBulk && (
        <div
          className={clsx(
            '-my-1 flex items-center gap-2 bg-surface py-2 pl-4.25',
            chosen.length > 0 && 'sticky top-0 z-5',
          )}
        >
          {/* biome-ignore lint/a11y/noLabelWithoutControl: Checkbox is an input. */}
          <label className="flex flex-1 items-center gap-3 text-muted">
            <Checkbox
              checked={chosen.length > 0 && chosen.length === plain.length}
              onChange={(event) => setSelected(event.target.checked ? plain : [])}
            />
            Select all
          </label>
          <BulkButton ids={chosen} decision="approve" />
          <BulkButton ids={chosen} decision="reject" />
        </div>
      )}
      {shown.map((approval) => {
        const { id } = approval;
        const checkbox = offersBulk && isPlain(approval) && (
          <Checkbox
            aria-label={`Select: ${approval.prompt.slice(0, 80)}`}
            checked={chosen.includes(id)}
            disabled={edited.includes(id)}
            onChange={(event) =>
              setSelected(event.target.checked ? [...chosen, id] : chosen.filter((other) => other !== id))
            }
          />
        );
        const onEdit = () => setEdited((before) => (before.includes(id) ? before : [...before, id]));
        return <ApprovalCard key={id} approval={approval} checkbox={checkbox} onEdit={onEdit} />;
      })}
    </>
  );
}
