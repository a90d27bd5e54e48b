import { Check, GitCompareArrows, Undo2 } from 'lucide-react';
import { useMemo, useState } from 'react';
import { useStore } from 'zustand';
import { formatCount } from '@/components/format';
import { onFirstUse } from '@/components/on-first-use';
import { Button } from '@/components/ui/button';
import { confirm } from '@/components/ui/confirm';
import { Dialog } from '@/components/ui/dialog';
import { diff, substanceOf } from '@/lib/graph/diff';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { useSession, useStudio } from '../state/context';
import type { Proposal } from './proposal';

const Comparison = onFirstUse(
  async () => (await import('../versions/comparison')).Comparison,
  <div className="flex-1" />,
);

function summarise(before: WorkflowFile, after: WorkflowFile): string {
  const { nodes, edges, settings } = diff(before, after, catalogue);
  const counts = Object.entries({ node: nodes, edge: edges, setting: settings });
  return counts.flatMap(([noun, { length }]) => (length > 0 ? formatCount(length, noun) : [])).join(', ');
}

/** Copilot's changes to the draft, until they are accepted or undone. Neither can be done while it is at work. */
export function Changes({ proposal, held }: { proposal: Proposal; held: boolean }) {
  const { before, after } = useStore(proposal.store);
  const file = useStudio((state) => state.file);
  const { store, view } = useSession();
  const [isReviewing, setReviewing] = useState(false);
  const summary = useMemo(() => before && after && summarise(before, file), [before, after, file]);
  if (!before || !summary) return null;

  function settle(): void {
    setReviewing(false);
    proposal.settle();
  }

  const undo = async () => {
    const description = 'The draft has changed again since Copilot’s last edit. Those changes are undone too.';
    const isAlone = substanceOf(file) === after;
    if (!isAlone && !(await confirm({ title: 'Undo all of these changes?', description, action: 'Undo all' }))) return;
    settle();
    store.getState().select([]);
    store.getState().edit(() => before);
    view.fit();
  };

  const verdict = (size?: 'sm') => (
    <>
      <Button size={size} icon={Undo2} disabled={held} onClick={undo}>
        Undo
      </Button>
      <Button size={size} variant="primary" icon={Check} disabled={held} onClick={settle}>
        Accept
      </Button>
    </>
  );

  return (
    <section aria-label="Copilot’s changes" className="grid gap-2 rounded-lg border bg-sunken p-2.5">
      <p role="status">
        <span className="font-medium">Changed in the draft:</span> <span className="text-muted">{summary}</span>
      </p>
      <div className="flex gap-1.5">
        <Button size="sm" icon={GitCompareArrows} className="mr-auto" onClick={() => setReviewing(true)}>
          Review
        </Button>
        {verdict('sm')}
      </div>
      {isReviewing && (
        <Dialog
          full
          open
          title="Copilot’s changes"
          description="The draft now, against what it was when you asked."
          onOpenChange={setReviewing}
        >
          <Comparison before={before} after={file} />
          <div className="flex justify-end gap-2 border-t p-3">{verdict()}</div>
        </Dialog>
      )}
    </section>
  );
}
