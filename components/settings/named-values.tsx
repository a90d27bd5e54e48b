import { type LucideIcon, Pencil, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ApiError, api } from '../api/client';
import { useAction, useApiList } from '../api/queries';
import { Page } from '../shell/page';
import { Button, IconButton } from '../ui/button';
import { CopyButton } from '../ui/copy';
import { Dialog, DialogActions } from '../ui/dialog';
import { Field } from '../ui/field';
import { Form, fieldError } from '../ui/form';
import { Input } from '../ui/input';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';
import { RemoveButton } from './remove-button';

interface Named {
  name: string;
  updatedAt: string;
}

/** What sets variables and credentials apart. Both are values that workflows read by name. */
export interface Kind<Item> {
  noun: 'variable' | 'credential';
  title: string;
  icon: LucideIcon;
  description: string;
  emptyHint: string;
  editVerb: string;
  preview: (item: Item) => ReactNode;
  /** The form's controls after the name: `value`, and perhaps `type`. */
  Fields: (props: { item: Item | undefined; error: string | undefined }) => ReactNode;
  toBody: (values: Record<'type' | 'value', string>) => unknown;
}

interface EditorProps<Item> {
  kind: Kind<Item>;
  item: Item | undefined;
  onClose: () => void;
}

function Editor<Item extends Named>({ kind, item, onClose }: EditorProps<Item>) {
  const list = `/${kind.noun}s`;
  const { mutate, error, isPending } = useAction(
    async ({ name, ...values }: Record<'name' | 'type' | 'value', string>) => {
      // A PUT would replace it unasked, and a replaced secret cannot be had back.
      if (!item && (await api.get<{ items: Named[] }>(list)).items.some((other) => other.name === name)) {
        const message = `A ${kind.noun} named ${name} exists. Choose another name, or change that one.`;
        throw new ApiError(409, { code: 'NAME_TAKEN', message, field: 'name' });
      }
      return api.put(`${list}/${encodeURIComponent(name)}`, kind.toBody(values));
    },
    { refresh: [list], inlineError: true, onSuccess: onClose },
  );
  return (
    <Dialog
      open
      guarded
      wide={kind.noun === 'variable'}
      onOpenChange={onClose}
      title={item ? `${kind.editVerb} ${item.name}` : `New ${kind.noun}`}
    >
      <Form names={['name', 'type', 'value']} error={error} onSubmit={mutate}>
        {item ? (
          <input type="hidden" name="name" value={item.name} />
        ) : (
          <Field label="Name" help="Letters, digits and _." error={fieldError(error, 'name')}>
            <Input name="name" required autoComplete="off" spellCheck={false} className="font-mono" />
          </Field>
        )}
        <kind.Fields item={item} error={fieldError(error, 'value')} />
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={isPending}>
            Save
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

export function NamedValues<Item extends Named>({ kind }: { kind: Kind<Item> }) {
  const { noun, title } = kind;
  const query = useApiList<Item>(`/${noun}s`);
  const [editing, setEditing] = useState<{ item?: Item }>();
  const columns: Column<Item>[] = [
    {
      title: 'Name',
      kind: 'main',
      cell: (item) => (
        <>
          <span className="flex items-center gap-1">
            <code className="truncate font-medium">{item.name}</code>
            <CopyButton text={`\${${noun}.${item.name}}`} label={`Copy the reference to ${item.name}`} />
          </span>
          <p className="truncate text-faint text-xs">{kind.preview(item)}</p>
        </>
      ),
    },
    { title: 'Changed', secondary: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (item) => (
        <span className="flex">
          <IconButton icon={Pencil} label={`${kind.editVerb} ${item.name}`} onClick={() => setEditing({ item })} />
          <RemoveButton
            list={`/${noun}s`}
            id={item.name}
            name={item.name}
            verb="Delete"
            consequence="New runs of workflows that read it will fail. This cannot be undone."
          />
        </span>
      ),
    },
  ];
  return (
    <Page
      title={title}
      description={
        <>
          {kind.description} Write <code className="text-ink text-xs">{`\${${noun}.NAME}`}</code> to use one.
        </>
      }
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
          New {noun}
        </Button>
      }
    >
      <Listing
        query={query}
        empty={
          <EmptyState icon={kind.icon} title={`No ${noun}s yet`}>
            {kind.emptyHint}
          </EmptyState>
        }
      >
        {(items) => <Table label={title} columns={columns} rows={items} rowKey={({ name }) => name} />}
      </Listing>
      {editing && <Editor kind={kind} item={editing.item} onClose={() => setEditing(undefined)} />}
    </Page>
  );
}
