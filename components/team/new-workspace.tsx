import { useState } from 'react';
import { RIGHTS_OF } from '@/lib/rights';
import type { AccountView } from '@/lib/services/accounts/schema';
import type { WorkspaceView } from '@/lib/services/workspaces/schema';
import { api } from '../api/client';
import { useAction, useApi } from '../api/queries';
import { openWorkspace } from '../api/workspace';
import { Field } from '../ui/field';
import { fieldError } from '../ui/form';
import { FormDialog } from '../ui/form-dialog';
import { Input, Select, Switch } from '../ui/input';

const COPY_HELP =
  'The copies are unpublished drafts. Credentials, secrets typed into nodes, knowledge, runs, keys and members stay behind.';

export function NewWorkspace({ onClose }: { onClose(): void }) {
  const sources = useApi<AccountView>('/account').data?.workspaces.filter(({ role }) =>
    RIGHTS_OF[role].includes('edit'),
  );
  const [copyOf, setCopyOf] = useState('');
  const [withVariables, setWithVariables] = useState(false);
  const create = useAction(
    ({ name }: { name: string }) =>
      api.post<WorkspaceView>('/workspaces', { name, ...(copyOf && { copyOf, withVariables }) }),
    { inlineError: true, onSuccess: openWorkspace },
  );
  return (
    <FormDialog
      title="New workspace"
      description="You will be its owner. It sees nothing of your other workspaces."
      names={['name']}
      action={{ ...create, isPending: create.isPending || create.isSuccess }}
      submit="Create workspace"
      onClose={onClose}
    >
      <Field label="Name" error={fieldError(create.error, 'name')}>
        <Input name="name" required autoComplete="off" />
      </Field>
      <Field label="Start with" help={copyOf && COPY_HELP}>
        <Select value={copyOf} onChange={({ target }) => setCopyOf(target.value)}>
          <option value="">An example workflow</option>
          {sources?.map(({ id, name }) => (
            <option key={id} value={id}>
              The workflows of {name}
            </option>
          ))}
        </Select>
      </Field>
      {copyOf && (
        <Field inline label="Copy its variables too" help="Prompts and other values, exactly as they are now.">
          <Switch checked={withVariables} onCheckedChange={setWithVariables} />
        </Field>
      )}
    </FormDialog>
  );
}
