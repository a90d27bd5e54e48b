'use client';

import { LockKeyhole } from 'lucide-react';
import { useState } from 'react';
import { CREDENTIAL_TITLES, isOneOf, TEXT_CREDENTIALS } from '@/lib/graph/credentials/types';
import type { CredentialView } from '@/lib/services/vault/schema';
import { useCan } from '../accounts/use-can';
import { useApiList } from '../api/queries';
import { CredentialActions } from '../credentials/actions';
import { CredentialEditor } from '../credentials/editor';
import { describeHosts } from '../credentials/hosts';
import { referenceTo } from '../models/secrets';
import { Badge } from '../ui/badge';
import { CopyButton } from '../ui/copy';
import { EmptyState } from '../ui/states';
import { NamedValues } from './named-values';

function summary({ name, type, hosts, connected }: CredentialView) {
  return (
    <>
      <span className="flex flex-wrap items-center gap-x-1">
        <span className="flex min-w-0 items-center gap-1">
          <code className="truncate font-medium">{name}</code>
          {isOneOf(TEXT_CREDENTIALS, type) && (
            <CopyButton text={referenceTo(name)} label={`Copy the reference to ${name}`} />
          )}
        </span>
        {connected !== undefined && (
          <Badge tone={connected ? 'success' : 'warning'}>{connected ? 'Connected' : 'Not connected'}</Badge>
        )}
      </span>
      <p className="truncate text-faint text-xs">
        {CREDENTIAL_TITLES[type]} · {describeHosts(hosts)}
      </p>
    </>
  );
}

export function Credentials() {
  const query = useApiList<CredentialView>('/credentials', { search: { uses: true } });
  const [editing, setEditing] = useState<{ credential?: CredentialView }>();
  const canManage = useCan('manage');
  const actions = (credential: CredentialView) => (
    <CredentialActions credential={credential} onEdit={() => setEditing({ credential })} />
  );
  return (
    <NamedValues
      noun="credential"
      title="Credentials"
      description="Secrets are encrypted, never shown again, and sent only to the hosts they are meant for."
      query={query}
      empty={
        <EmptyState icon={LockKeyhole} title="No credentials yet">
          Keep a model’s key, a service’s token or a database’s password here, so that it stays out of workflows and
          runs.
        </EmptyState>
      }
      onAdd={canManage ? () => setEditing({}) : undefined}
      summary={summary}
      actions={canManage ? actions : undefined}
    >
      {editing && <CredentialEditor credential={editing.credential} onClose={() => setEditing(undefined)} />}
    </NamedValues>
  );
}
