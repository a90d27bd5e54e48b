import { useState } from 'react';
import { LIMITS } from '@/lib/limits';
import type { Role } from '@/lib/rights';
import type { InstanceView } from '@/lib/services/accounts/schema';
import type { CreatedInvitation, InvitationView } from '@/lib/services/members/schema';
import { api } from '../api/client';
import { useAction, useApi, useApiList } from '../api/queries';
import { RemoveButton } from '../settings/remove-button';
import { Snippet } from '../ui/copy';
import { Dialog, Done } from '../ui/dialog';
import { Field } from '../ui/field';
import { fieldError } from '../ui/form';
import { FormDialog } from '../ui/form-dialog';
import { Input } from '../ui/input';
import { Listing } from '../ui/listing';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';
import { toast } from '../ui/toast';
import { RoleSelect } from './role-select';
import { ROLE_WORDS } from './roles';

export function Invite({ roles, onClose }: { roles: Role[]; onClose(): void }) {
  const sendsMail = useApi<InstanceView>('/instance').data?.sendsMail;
  const [role, setRole] = useState<Role>('viewer');
  const [email, setEmail] = useState('');
  const invite = useAction(() => api.post<CreatedInvitation>('/invitations', { role, email: email || undefined }), {
    refresh: ['/invitations'],
    inlineError: true,
    onSuccess(sent) {
      if (!sent.email) return;
      toast.success(`The invitation is on its way to ${sent.email}.`);
      onClose();
    },
  });
  if (invite.data?.path) {
    const description = `It is shown only this once. The first person to accept it within ${LIMITS.invitationDays} days joins as ${role}.`;
    return (
      <Dialog open guarded onOpenChange={onClose} title="Copy the link now" description={description}>
        <Snippet text={location.origin + invite.data.path} label="Copy the link" />
        <Done onClick={onClose} />
      </Dialog>
    );
  }
  return (
    <FormDialog
      title="Invite someone"
      description={sendsMail === false ? 'This server sends no mail, so you get a link to pass on.' : undefined}
      names={['email']}
      action={{ ...invite, mutate: () => invite.mutate() }}
      submit={email ? 'Send invitation' : 'Create link'}
      onClose={onClose}
    >
      {sendsMail && (
        <Field
          label="E-mail address"
          help="Leave it empty for a link that you pass on yourself."
          error={fieldError(invite.error, 'email')}
        >
          <Input
            name="email"
            type="email"
            autoComplete="off"
            value={email}
            onChange={({ target }) => setEmail(target.value)}
          />
        </Field>
      )}
      <Field label="Role" help={ROLE_WORDS[role].about}>
        <RoleSelect roles={roles} value={role} onChange={setRole} />
      </Field>
    </FormDialog>
  );
}

const nameOf = ({ email }: InvitationView) => email ?? 'Link';

const COLUMNS: Column<InvitationView>[] = [
  {
    title: 'For',
    kind: 'main',
    cell: ({ email }) => <p className="truncate font-medium">{email ?? 'Whoever has the link'}</p>,
  },
  { title: 'Role', cell: ({ role }) => ROLE_WORDS[role].label },
  { title: 'Invited by', secondary: true, cell: ({ invitedBy }) => invitedBy },
  { title: 'Expires', secondary: true, cell: ({ expiresAt }) => <Time value={expiresAt} /> },
  {
    title: 'Actions',
    kind: 'actions',
    cell: (invitation) => (
      <RemoveButton
        list="/invitations"
        id={invitation.id}
        name={nameOf(invitation)}
        verb="Withdraw"
        consequence="Its link will stop working."
      />
    ),
  },
];

export function OpenInvitations() {
  return (
    <section className="mt-4 grid grid-cols-1 gap-2">
      <h2 className="font-semibold">Open invitations</h2>
      <Listing
        query={useApiList<InvitationView>('/invitations')}
        empty={<p className="p-4 text-center text-muted">Nobody is waiting to join.</p>}
      >
        {(rows) => <Table label="Open invitations" columns={COLUMNS} rows={rows} rowKey={({ id }) => id} />}
      </Listing>
    </section>
  );
}
