'use client';

import { Braces, Eye, Pencil } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { useState } from 'react';
import type { VariableView } from '@/lib/services/variables/schema';
import { useCan } from '../accounts/use-can';
import { useApiList } from '../api/queries';
import { onFirstUse } from '../on-first-use';
import { setSearchParams } from '../search-params';
import { IconButton } from '../ui/button';
import { CopyButton } from '../ui/copy';
import { EmptyState } from '../ui/states';
import { TYPE_TITLES, textOf } from '../variables/text';
import { NamedValues } from './named-values';
import { RemoveButton } from './remove-button';
import { describeUses } from './uses';

const VariableEditor = onFirstUse(async () => (await import('../variables/editor')).VariableEditor);

function summary(variable: VariableView) {
  const { name, type } = variable;
  return (
    <>
      <span className="flex items-center gap-1">
        <code className="truncate font-medium">{name}</code>
        <CopyButton text={`\${variable.${name}}`} label={`Copy the reference to ${name}`} />
      </span>
      <p className="truncate text-faint text-xs">
        {TYPE_TITLES[type]} · {textOf(variable).slice(0, 300)}
      </p>
    </>
  );
}

export function Variables() {
  const query = useApiList<VariableView>('/variables', { search: { uses: true } });
  const canEdit = useCan('edit');
  const search = useSearchParams();
  const [open, setOpen] = useState<{ name?: string; revision?: number } | undefined>(() => {
    const name = search.get('name');
    return name ? { name, revision: Number(search.get('revision')) || undefined } : undefined;
  });
  const variable = query.data?.find(({ name }) => name === open?.name);

  function close(): void {
    setSearchParams({ name: undefined, revision: undefined });
    setOpen(undefined);
  }

  const actions = ({ name, uses }: VariableView) => (
    <>
      <IconButton
        icon={canEdit ? Pencil : Eye}
        label={`${canEdit ? 'Edit' : 'View'} ${name}`}
        onClick={() => setOpen({ name })}
      />
      {canEdit && (
        <RemoveButton list="/variables" id={name} name={name} verb="Delete" consequence={describeUses(uses)} />
      )}
    </>
  );
  return (
    <NamedValues
      noun="variable"
      title="Variables"
      description={
        <>
          Prompts and values that all workflows share. Write{' '}
          <code className="text-ink text-xs">{'${variable.NAME}'}</code> to use one.
        </>
      }
      query={query}
      empty={
        <EmptyState icon={Braces} title="No variables yet">
          Keep a prompt, an address or a threshold here, and change it without publishing again.
        </EmptyState>
      }
      onAdd={canEdit ? () => setOpen({}) : undefined}
      summary={summary}
      actions={actions}
    >
      {open && query.data && (
        <VariableEditor key={`${canEdit}`} {...open} variable={variable} canEdit={canEdit} onClose={close} />
      )}
    </NamedValues>
  );
}
