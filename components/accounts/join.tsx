'use client';

import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { AccountView } from '@/lib/services/accounts/schema';
import type { InvitationPreview } from '@/lib/services/members/schema';
import { api } from '../api/client';
import { useAction, useApi } from '../api/queries';
import { homeOf } from '../api/workspace';
import { ROLE_WORDS } from '../team/roles';
import { Button } from '../ui/button';
import { Link } from '../ui/link';
import { ErrorState, Notice, Skeleton } from '../ui/states';
import { Entrance, Panel } from './entrance';
import { useLinkToken } from './link-token';
import { AccountForm } from './new-account';
import { signInWith, signOn } from './session';
import { PasswordForm, SignOnButton } from './sign-in';
import { endSession } from './sign-out';

interface Props {
  token: string;
  invitation: InvitationPreview;
}

async function accept({ token, invitation }: Props): Promise<void> {
  await api.post('/join', { token });
  location.replace(homeOf(invitation.workspace.id));
}

function SignedIn({ account, ...props }: Props & { account: AccountView }) {
  const { email } = props.invitation;
  const joining = useAction(() => accept(props), { inlineError: true });
  const leaving = useAction(() => endSession().then(() => location.reload()));
  return (
    <>
      {joining.error && <Notice>{joining.error.message}</Notice>}
      {email && email !== account.email ? (
        <Notice tone="warning">
          This invitation is for {email}, and you are signed in as {account.email}.
        </Notice>
      ) : (
        <>
          <p className="wrap-anywhere">You are signed in as {account.email}.</p>
          <Button variant="primary" busy={joining.isPending || joining.isSuccess} onClick={() => joining.mutate()}>
            Join the workspace
          </Button>
        </>
      )}
      <Button busy={leaving.isPending} onClick={() => leaving.mutate()}>
        Use another account
      </Button>
    </>
  );
}

function SignedOut({ provider, ...props }: Props & { provider: string | null }) {
  const { token, invitation } = props;
  const [hasAccount, setHasAccount] = useState(false);
  const home = homeOf(invitation.workspace.id);
  return (
    <>
      <SignOnButton provider={provider} leave={() => signOn(home, { join: token })} />
      {hasAccount ? (
        <PasswordForm email={invitation.email} enter={(account) => signInWith(account).then(() => accept(props))} />
      ) : (
        <AccountForm
          email={invitation.email}
          to={home}
          create={(account) => api.post('/join/sign-up', { ...account, token })}
        />
      )}
      <p className="text-muted">
        {hasAccount ? 'New here?' : 'Have an account?'}{' '}
        <button type="button" className="link" onClick={() => setHasAccount(!hasAccount)}>
          {hasAccount ? 'Create an account' : 'Sign in to join'}
        </button>
      </p>
    </>
  );
}

function Invitation({ provider }: { provider: string | null }) {
  const token = useLinkToken();
  const account = useApi<AccountView>('/account', { staleTime: Infinity });
  const {
    data: invitation,
    error,
    refetch,
  } = useQuery({
    queryKey: ['join', token],
    queryFn: () => api.post<InvitationPreview>('/join/preview', { token }),
    staleTime: Infinity,
  });
  if (error?.code === 'INVALID_LINK') {
    return (
      <Panel title="This invitation no longer works" description={error.message}>
        <Link href="/workflows" className="link justify-self-start">
          Go to Millrace
        </Link>
      </Panel>
    );
  }
  if (error) return <ErrorState error={error} onRetry={refetch} />;
  if (!invitation || !account.isFetched) return <Skeleton />;
  const { workspace, invitedBy, role } = invitation;
  return (
    <Panel
      title={`Join ${workspace.name}`}
      description={`${invitedBy} invites you as ${role}. ${ROLE_WORDS[role].about}`}
    >
      {account.data ? (
        <SignedIn token={token} invitation={invitation} account={account.data} />
      ) : (
        <SignedOut token={token} invitation={invitation} provider={provider} />
      )}
    </Panel>
  );
}

export const Join = () => <Entrance>{({ singleSignOn }) => <Invitation provider={singleSignOn} />}</Entrance>;
