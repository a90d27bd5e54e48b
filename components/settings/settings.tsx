'use client';

import type { ReactNode } from 'react';
import type { AccountView } from '@/lib/services/accounts/schema';
import { Can } from '../accounts/can';
import { Security } from '../accounts/security';
import { SignOnRefusal } from '../accounts/sign-in';
import { useMe } from '../accounts/use-me';
import { useApi, useRefresh } from '../api/queries';
import { DefaultModelForm } from '../models/default-model-form';
import { Page } from '../shell/page';
import { WorkspaceActions } from '../team/workspace-settings';
import { WorkspaceData } from '../workspace-data/workspace-data';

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

export function Settings() {
  const data = useMe();
  const account = useApi<AccountView>('/account').data;
  const refresh = useRefresh();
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
      <Can right="own">
        <Section title="Data">
          <WorkspaceData path="/workspace" name={workspace.name} onErased={() => refresh('/me', '/account')} />
        </Section>
      </Can>
    </Page>
  );
}
