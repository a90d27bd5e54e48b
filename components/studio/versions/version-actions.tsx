import { Pencil, RotateCcw, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/queries';
import { Button } from '@/components/ui/button';
import { confirm } from '@/components/ui/confirm';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Form, fieldError } from '@/components/ui/form';
import { Textarea } from '@/components/ui/input';
import { toast } from '@/components/ui/toast';
import { substanceOf } from '@/lib/graph/diff';
import { layOutMissing } from '@/lib/graph/layout';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import type { Publication, VersionSummary } from '@/lib/services/versions/schema';
import { useSession } from '../state/context';
import { useReplaceDraft } from './use-replace-draft';
import { AFTER_PUBLISHING } from './use-versions';

function NoteDialog({ version, onClose }: { version: VersionSummary; onClose(): void }) {
  const save = useAction((values: { note: string }) => api.put(`/versions/${version.id}/note`, values), {
    refresh: ['/workflows'],
    inlineError: true,
    onSuccess: onClose,
  });
  return (
    <Dialog open guarded onOpenChange={onClose} title={`Note on version ${version.number}`}>
      <Form names={['note']} error={save.error} onSubmit={save.mutate}>
        <Field label="What changed, and why" error={fieldError(save.error, 'note')}>
          <Textarea name="note" defaultValue={version.note ?? ''} />
        </Field>
        <DialogActions>
          <Button type="submit" variant="primary" busy={save.isPending}>
            Save note
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

/** What never asks to be published, and so may be in no version. */
function hasOwnExtras({ nodes, notes = [], agent }: WorkflowFile, version: WorkflowFile): boolean {
  const isUnpublished = (own: unknown, theirs: unknown) => JSON.stringify(own) !== JSON.stringify(theirs);
  return (
    nodes.some(({ pin }) => pin !== undefined) ||
    (notes.length > 0 && isUnpublished(notes, version.notes)) ||
    (agent?.loop !== undefined && isUnpublished(agent, version.agent))
  );
}

interface VersionActionsProps {
  version: VersionSummary;
  file: WorkflowFile | undefined;
  isLive: boolean;
  onRestored(): void;
}

export function VersionActions({ version, file, isLive, onRestored }: VersionActionsProps) {
  const { store, autosave } = useSession();
  const replaceDraft = useReplaceDraft();
  const [editsNote, setEditsNote] = useState(false);
  const { id, number } = version;
  const makeLive = useAction(
    async () => {
      await api.post<Publication>(`/versions/${id}/make-live`);
      await autosave.fetchRemote();
    },
    { refresh: AFTER_PUBLISHING, onSuccess: () => toast.success(`Version ${number} is live again.`) },
  );

  async function askToMakeLive() {
    const description = 'New runs use it at once. Runs under way keep their version, and your draft stays as it is.';
    if (await confirm({ title: `Make version ${number} live?`, description, action: 'Make live' })) makeLive.mutate();
  }

  async function restore(restored: WorkflowFile) {
    const draft = store.getState().file;
    const hasEdits = autosave.remote.getState().hasChanges || autosave.status.getState().kind !== 'saved';
    const losesWork = (hasEdits && substanceOf(draft) !== substanceOf(restored)) || hasOwnExtras(draft, restored);
    const question = {
      title: `Replace the draft with version ${number}?`,
      description:
        'The draft has edits, notes or pinned outputs that this version lacks. Undo brings them back until you leave the editor.',
      action: 'Replace the draft',
      danger: true,
    };
    if (losesWork && !(await confirm(question))) return;
    replaceDraft(() => layOutMissing(restored, catalogue), `The draft is now version ${number}.`);
    onRestored();
  }

  return (
    <div className="flex flex-wrap gap-2">
      <Button size="sm" variant="ghost" icon={Pencil} onClick={() => setEditsNote(true)}>
        {version.note ? 'Edit note' : 'Add note'}
      </Button>
      <Button size="sm" icon={Undo2} disabled={!file} onClick={() => file && restore(file)}>
        Restore to draft
      </Button>
      {!isLive && (
        <Button size="sm" variant="primary" icon={RotateCcw} busy={makeLive.isPending} onClick={askToMakeLive}>
          Make live
        </Button>
      )}
      {editsNote && <NoteDialog version={version} onClose={() => setEditsNote(false)} />}
    </div>
  );
}
