'use client';

import { KeyRound, Plus } from 'lucide-react';
import { useState } from 'react';
import type { CreatedKey, KeyView } from '@/lib/services/keys/schema';
import { api, apiUrl } from '../api/client';
import { useAction, useApiList } from '../api/queries';
import { Page } from '../shell/page';
import { Button } from '../ui/button';
import { Snippet } from '../ui/copy';
import { Dialog, DialogActions } from '../ui/dialog';
import { Field } from '../ui/field';
import { Form, fieldError } from '../ui/form';
import { Input } from '../ui/input';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';
import { RemoveButton } from './remove-button';

const COLUMNS: Column<KeyView>[] = [
  { title: 'Name', kind: 'main', cell: ({ name }) => <p className="truncate font-medium">{name}</p> },
  { title: 'Key', cell: ({ prefix }) => <code className="text-xs">{prefix}…</code> },
  { title: 'Created', secondary: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
  {
    title: 'Actions',
    kind: 'actions',
    cell: ({ id, name }) => (
      <RemoveButton
        list="/keys"
        id={id}
        name={name}
        verb="Revoke"
        consequence="Programs that use this key will be refused. This cannot be undone."
      />
    ),
  },
];

function NewKey({ onClose }: { onClose: () => void }) {
  const { mutate, data, error, isPending } = useAction(
    (input: { name: string }) => api.post<CreatedKey>('/keys', input),
    {
      refresh: ['/keys'],
      inlineError: true,
    },
  );
  return (
    <Dialog
      open
      guarded
      onOpenChange={onClose}
      title={data ? 'Copy your key now' : 'New API key'}
      description={data ? 'It is shown only this once.' : 'It can do everything in this workspace.'}
    >
      {data ? (
        <>
          <Snippet text={data.key} label="Copy the key" />
          <p className="mt-4 mb-1.5 font-medium">Try it</p>
          <Snippet
            label="Copy the command"
            text={`curl ${location.origin}${apiUrl('/workflows')} \\\n  -H "Authorization: Bearer ${data.key}"`}
          />
          <DialogActions>
            <Button variant="primary" autoFocus onClick={onClose}>
              Done
            </Button>
          </DialogActions>
        </>
      ) : (
        <Form names={['name']} error={error} onSubmit={mutate}>
          <Field
            label="Name"
            help="Say which program uses it. Its approval decisions carry this name."
            error={fieldError(error, 'name')}
          >
            <Input name="name" required autoComplete="off" />
          </Field>
          <DialogActions>
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" variant="primary" busy={isPending}>
              Create key
            </Button>
          </DialogActions>
        </Form>
      )}
    </Dialog>
  );
}

export function Keys() {
  const query = useApiList<KeyView>('/keys');
  const [creating, setCreating] = useState(false);
  return (
    <Page
      title="API keys"
      description={
        <>
          Programs run published workflows with a key. The{' '}
          <a href={apiUrl('/openapi.json')} className="link">
            OpenAPI document
          </a>{' '}
          lists every route.
        </>
      }
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
          New key
        </Button>
      }
    >
      <Listing
        query={query}
        empty={
          <EmptyState icon={KeyRound} title="No API keys yet">
            Make one for each program, so that you can revoke it alone.
          </EmptyState>
        }
      >
        {(keys) => <Table label="API keys" columns={COLUMNS} rows={keys} rowKey={({ id }) => id} />}
      </Listing>
      {creating && <NewKey onClose={() => setCreating(false)} />}
    </Page>
  );
}
