'use client';

import { UserPlus } from 'lucide-react';
import { useState } from 'react';
import type { Role } from '@/lib/rights';
import type { MemberView } from '@/lib/services/members/schema';
import { useCan } from '../accounts/use-can';
import { useMe } from '../accounts/use-me';
import { api } from '../api/client';
import { useAction, useApiList, useRefresh } from '../api/queries';
import { RemoveButton } from '../settings/remove-button';
import { Page } from '../shell/page';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { confirm } from '../ui/confirm';
import { Listing } from '../ui/listing';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';
import { toast } from '../ui/toast';
import { Invite, OpenInvitations } from './invitations';
import { RoleSelect } from './role-select';
import { ROLE_WORDS, rolesWithin } from './roles';

function RoleControl({ member, roles, isMe }: { member: MemberView; roles: Role[]; isMe: boolean }) {
  const refresh = useRefresh();
  const change = useAction(async (role: Role) => {
    await api.put(`/members/${member.id}`, { role });
    await refresh('/members', '/me');
    toast.success(`${member.name} is now ${role}.`);
  });
  async function choose(role: Role) {
    const question = isMe
      ? { title: `Become ${role}?`, description: 'You cannot take your present role back yourself.' }
      : { title: `Make ${member.name} an owner?`, description: `${ROLE_WORDS.owner.about} They can also remove you.` };
    if ((!isMe && role !== 'owner') || (await confirm({ ...question, action: 'Change role' }))) change.mutate(role);
  }
  const value = change.isPending ? change.variables : member.role;
  return (
    <RoleSelect aria-label={`Role of ${member.name}`} className="w-28" roles={roles} value={value} onChange={choose} />
  );
}

/** It matters only for those who may approve what is assigned to them, and nothing else that is assigned. */
const needsConfirming = ({ emailConfirmed, role }: MemberView) =>
  !emailConfirmed && (role === 'editor' || role === 'approver');

function ConfirmEmail({ member: { id, name, email } }: { member: MemberView }) {
  const refresh = useRefresh();
  const vouch = useAction(async () => {
    await api.post(`/members/${id}/confirm-email`);
    await refresh('/members');
    toast.success(`${email} is confirmed.`);
  });
  async function ask() {
    const description = `${name} typed it when signing up, and nothing has checked it. Once you confirm it, they can decide the approvals that are assigned to it.`;
    if (await confirm({ title: `Is ${email} theirs?`, description, action: 'Confirm address' })) vouch.mutate();
  }
  return (
    <Button size="sm" className="mt-1" aria-label={`Confirm address of ${name}`} onClick={ask}>
      Confirm address
    </Button>
  );
}

/** `roles` are those that the reader can give and take. */
function columnsFor(members: MemberView[], roles: Role[], myId: string | undefined): Column<MemberView>[] {
  const owners = members.filter(({ role }) => role === 'owner').length;
  const canChange = ({ role }: MemberView) => roles.includes(role) && (role !== 'owner' || owners > 1);
  const removal: Column<MemberView> = {
    title: 'Actions',
    kind: 'actions',
    cell: (member) =>
      canChange(member) &&
      member.id !== myId && (
        <RemoveButton
          list="/members"
          id={member.id}
          name={member.name}
          verb="Remove"
          consequence="They lose access at once. The API keys and invitations that they made here stop working."
        />
      ),
  };
  return [
    {
      title: 'Name',
      kind: 'main',
      cell: (member) => (
        <>
          <p className="flex items-center gap-2 font-medium">
            <span className="truncate">{member.name}</span>
            {member.id === myId && <Badge>You</Badge>}
          </p>
          <p className="wrap-anywhere whitespace-normal text-faint text-xs">{member.email}</p>
          {roles.length > 0 && needsConfirming(member) && <ConfirmEmail member={member} />}
        </>
      ),
    },
    { title: 'Joined', secondary: true, cell: ({ joinedAt }) => <Time value={joinedAt} /> },
    {
      title: 'Role',
      cell: (member) =>
        canChange(member) ? (
          <RoleControl member={member} roles={roles} isMe={member.id === myId} />
        ) : (
          ROLE_WORDS[member.role].label
        ),
    },
    ...(roles.length > 0 ? [removal] : []),
  ];
}

export function Members() {
  const me = useMe();
  const query = useApiList<MemberView>('/members');
  const canManage = useCan('manage');
  const [inviting, setInviting] = useState(false);
  const roles = canManage && me ? rolesWithin(me.rights) : [];
  const invite = (
    <Button variant="primary" icon={UserPlus} onClick={() => setInviting(true)}>
      Invite
    </Button>
  );
  return (
    <Page title="Members" description={`The people who can open ${me?.workspace.name}.`} actions={canManage && invite}>
      <Listing query={query} empty={null}>
        {(rows) => (
          <Table label="Members" columns={columnsFor(rows, roles, me?.user?.id)} rows={rows} rowKey={({ id }) => id} />
        )}
      </Listing>
      {canManage && <OpenInvitations />}
      <section className="mt-4">
        <h2 className="mb-2 font-semibold">Roles</h2>
        <ul className="grid gap-1 text-muted">
          {Object.values(ROLE_WORDS).map(({ about }) => (
            <li key={about}>{about}</li>
          ))}
        </ul>
      </section>
      {inviting && <Invite roles={roles} onClose={() => setInviting(false)} />}
    </Page>
  );
}
