import { useState } from 'react';
import type { AccountView, InstanceView } from '@/lib/services/accounts/schema';
import { api } from '../api/client';
import { useAction, useApi } from '../api/queries';
import { Button } from '../ui/button';
import { FormDialog } from '../ui/form-dialog';
import { toast } from '../ui/toast';
import { CurrentPassword } from './current-password';
import { NEW_PASSWORD, NewPasswordFields, newPasswordOf } from './new-password';
import { signInWith, signOn } from './session';

function ChangePassword({ email, onClose }: { email: string; onClose(): void }) {
  const change = useAction(
    async ({ current, ...form }: Parameters<typeof newPasswordOf>[0] & { current: string }) => {
      await api.put('/account/password', { current, ...newPasswordOf(form) });
      await signInWith({ email, password: form.password });
      toast.success('Your password is changed.');
    },
    { inlineError: true, refresh: ['/me', '/account'], onSuccess: onClose },
  );
  return (
    <FormDialog
      title="Change your password"
      description="It signs you out everywhere else, and disconnects single sign-on."
      names={['current', ...NEW_PASSWORD]}
      action={change}
      submit="Change password"
      onClose={onClose}
    >
      <CurrentPassword error={change.error} />
      <NewPasswordFields error={change.error} />
    </FormDialog>
  );
}

function Connect({ provider, onClose }: { provider: string; onClose(): void }) {
  const connect = useAction(
    async (form: { current: string }) => signOn('/settings', await api.post('/account/single-sign-on', form)),
    { inlineError: true },
  );
  return (
    <FormDialog
      title={`Connect ${provider}`}
      description="Whoever you sign in as there can then open this account."
      names={['current']}
      action={connect}
      submit="Continue"
      onClose={onClose}
    >
      <CurrentPassword error={connect.error} />
    </FormDialog>
  );
}

/** The ways into an account. */
export function Security({ account }: { account: AccountView }) {
  const provider = useApi<InstanceView>('/instance').data?.singleSignOn;
  const [dialog, setDialog] = useState<'password' | 'connect'>();
  const close = () => setDialog(undefined);
  return (
    <div className="mt-4 flex flex-wrap items-center gap-x-3 gap-y-2">
      {account.hasPassword && <Button onClick={() => setDialog('password')}>Change password</Button>}
      {provider && account.hasPassword && !account.hasSingleSignOn && (
        <Button onClick={() => setDialog('connect')}>Connect {provider}</Button>
      )}
      {account.hasSingleSignOn && <p className="text-muted">Connected to {provider}.</p>}
      {dialog === 'password' && <ChangePassword email={account.email} onClose={close} />}
      {dialog === 'connect' && provider && <Connect provider={provider} onClose={close} />}
    </div>
  );
}
