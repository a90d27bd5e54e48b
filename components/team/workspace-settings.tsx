import { useState } from 'react';
import type { MeView } from '@/lib/services/accounts/schema';
import type { MemberView } from '@/lib/services/members/schema';
import { Can } from '../accounts/can';
import { api } from '../api/client';
import { useAction, useApiList } from '../api/queries';
import { Button } from '../ui/button';
import { confirm } from '../ui/confirm';
import { Field } from '../ui/field';
import { fieldError } from '../ui/form';
import { FormDialog } from '../ui/form-dialog';
import { Input } from '../ui/input';

function Rename({ name, onClose }: { name: string; onClose(): void }) {
  const rename = useAction((form: { name: string }) => api.put('/workspace', form), {
    inlineError: true,
    refresh: ['/me', '/account'],
    onSuccess: onClose,
  });
  return (
    <FormDialog title="Rename the workspace" names={['name']} action={rename} submit="Save name" onClose={onClose}>
      <Field label="Name" error={fieldError(rename.error, 'name')}>
        <Input name="name" defaultValue={name} required autoComplete="off" />
      </Field>
    </FormDialog>
  );
}

export function WorkspaceActions({ me: { workspace, role } }: { me: MeView }) {
  const [renaming, setRenaming] = useState(false);
  const owners = useApiList<MemberView>('/members').data?.filter((member) => member.role === 'owner');
  const isOnlyOwner = role === 'owner' && owners?.length === 1;
  const leave = useAction(() => api.post('/workspace/leave'), { refresh: ['/me'] });
  async function askToLeave() {
    const description =
      'You need a new invitation to come back. The API keys and invitations that you made here stop working.';
    if (await confirm({ title: `Leave “${workspace.name}”?`, description, action: 'Leave', danger: true }))
      leave.mutate();
  }
  return (
    <div className="mt-4 flex flex-wrap items-center gap-x-3 gap-y-2">
      <Can right="manage">
        <Button onClick={() => setRenaming(true)}>Rename</Button>
      </Can>
      <Button disabled={!owners || isOnlyOwner} busy={leave.isPending} onClick={askToLeave}>
        Leave workspace
      </Button>
      {isOnlyOwner && <p className="text-faint text-xs">To leave, first make someone else an owner.</p>}
      {renaming && <Rename name={workspace.name} onClose={() => setRenaming(false)} />}
    </div>
  );
}
