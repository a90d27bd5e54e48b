'use client';

import type { ReactNode } from 'react';
import type { AccountView, InstanceView, MeView } from '@/lib/services/accounts/schema';
import { Can } from '../accounts/can';
import { Security } from '../accounts/security';
import { SignOnRefusal } from '../accounts/sign-in';
import { api } from '../api/client';
import { useAction, useApi } from '../api/queries';
import { DefaultModelForm } from '../models/default-model-form';
import { Page } from '../shell/page';
import { WorkspaceActions } from '../team/workspace-settings';
import { Field } from '../ui/field';
import { Switch } from '../ui/input';
import { ErrorState, Skeleton } from '../ui/states';
import { toast } from '../ui/toast';

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="mb-2">
      <h2 className="mb-2 font-semibold">{title}</h2>
      <div className="card p-4">{children}</div>
    </section>
  );
}

function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="grid gap-2.5">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name} className="flex gap-4">
          <dt className="w-28 shrink-0 text-muted">{name}</dt>
          <dd className="wrap-anywhere">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function SignUpSwitch() {
  const { data, error, refetch } = useApi<InstanceView>('/instance');
  const change = useAction((signUpOpen: boolean) => api.put<InstanceView>('/instance', { signUpOpen }), {
    refresh: ['/instance'],
    onSuccess: ({ signUpOpen }) => toast.success(signUpOpen ? 'Sign-up is open.' : 'Sign-up is closed.'),
  });
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton rows={1} />;
  return (
    <Field
      inline
      label="Open sign-up"
      help={`Anyone who can reach ${location.origin}/sign-up can create an account, with a separate workspace.`}
    >
      <Switch checked={data.signUpOpen} onCheckedChange={(open) => change.mutate(open)} />
    </Field>
  );
}

export function Settings() {
  const { data } = useApi<MeView>('/me');
  const account = useApi<AccountView>('/account').data;
  if (!data?.user) return null;
  const { user, workspace } = data;
  return (
    <Page narrow title="Settings">
      <SignOnRefusal />
      <Section title="Account">
        <Facts facts={{ Name: user.name, 'E-mail address': user.email }} />
        {account && <Security account={account} />}
      </Section>
      <Section title="Workspace">
        <Facts facts={{ Name: workspace.name, Id: <code className="text-xs">{workspace.id}</code> }} />
        <WorkspaceActions me={data} />
      </Section>
      <Can right="manage">
        <Section title="Default model">
          <DefaultModelForm />
        </Section>
      </Can>
      {user.isOperator && (
        <Section title="This instance">
          <SignUpSwitch />
        </Section>
      )}
    </Page>
  );
}
