import { FlaskConical, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { api } from '@/components/api/client';
import { uploadFile } from '@/components/api/files';
import { useAction, useApiList } from '@/components/api/queries';
import { formatCount } from '@/components/format';
import { Button, IconButton } from '@/components/ui/button';
import { confirm } from '@/components/ui/confirm';
import { FileButton } from '@/components/ui/file-button';
import { Listing } from '@/components/ui/listing';
import { EmptyState, Notice } from '@/components/ui/states';
import { type Column, ROW_LINK, Table } from '@/components/ui/table';
import { toast } from '@/components/ui/toast';
import { sampleOf } from '@/lib/graph/compile';
import type { SheetImport, TestCaseView } from '@/lib/services/test-sets/schema';
import { useSession } from '../state/context';
import { CaseEditor } from './case-editor';
import { afterEditing, casesPath } from './paths';

export function Cases({ count }: { count: number }) {
  const { workflowId, store, autosave } = useSession();
  const path = casesPath(workflowId);
  const refresh = afterEditing(workflowId);
  const query = useApiList<TestCaseView>(path);
  const [editing, setEditing] = useState<Partial<TestCaseView>>();
  const remove = useAction(api.delete, { refresh });
  const upload = useAction(
    async (files: File[]) => {
      await autosave.settle();
      for (const file of files) {
        const { added, inputs, totalLeftOut } = await api.post<SheetImport>(`${path}/sheets`, {
          file: (await uploadFile(file)).id,
        });
        const without = totalLeftOut ? ', without the last row, which is a total' : '';
        toast.success(
          `Added ${formatCount(added, 'case')}${without}. Columns read as input: ${inputs.join(', ') || 'none'}.`,
        );
      }
    },
    { refresh, inlineError: true },
  );

  function add() {
    const { inputs, graph } = store.getState().compiled;
    const declared = inputs.map(({ name, default: value }) => [name, value ?? '']);
    const sample = graph?.entries[0] && sampleOf(graph.entries[0]);
    setEditing({ input: sample ?? Object.fromEntries(declared) });
  }

  async function askToRemove(title: string, target: string) {
    if (await confirm({ title, description: 'Past results stay.', action: 'Delete', danger: true }))
      remove.mutate(target);
  }

  const columns: Column<TestCaseView>[] = [
    {
      title: 'Case',
      kind: 'main',
      cell: (row) => (
        <>
          <button type="button" className={`${ROW_LINK} max-w-full`} onClick={() => setEditing(row)}>
            {row.name}
          </button>
          <p className="truncate font-mono text-faint text-xs">{JSON.stringify(row.input).slice(0, 300)}</p>
        </>
      ),
    },
    { title: 'Assertions', kind: 'number', cell: ({ expect }) => Object.keys(expect).length || 'Only succeeds' },
    {
      title: 'Actions',
      kind: 'actions',
      cell: ({ id, name }) => (
        <IconButton
          icon={Trash2}
          label={`Delete ${name}`}
          onClick={() => askToRemove(`Delete “${name}”?`, `/test-cases/${id}`)}
        />
      ),
    },
  ];
  const empty = (
    <EmptyState icon={FlaskConical} title="No test cases yet">
      Add one here, or from a past run or a disliked chat answer. A sheet has a row for each case, a column for each
      input, and columns such as <code>contains</code>, <code>exact</code> or <code>rubric</code>.
    </EmptyState>
  );
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <Button icon={Plus} onClick={add}>
          Add a case
        </Button>
        <FileButton hint="Drop a sheet of test cases" busy={upload.isPending} onFiles={upload.mutate}>
          Upload a sheet
        </FileButton>
        {count > 1 && (
          <Button
            variant="ghost"
            className="ml-auto"
            onClick={() => askToRemove(`Delete all ${formatCount(count, 'case')}?`, path)}
          >
            Delete all
          </Button>
        )}
      </div>
      {upload.error && <Notice>{upload.error.message}</Notice>}
      <Listing query={query} empty={empty} more="Show more">
        {(rows) => <Table label="Test cases" columns={columns} rows={rows} rowKey={({ id }) => id} />}
      </Listing>
      {editing && (
        <CaseEditor
          workflowId={workflowId}
          initial={editing}
          steps={store.getState().file.nodes.map(({ id }) => id)}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}
