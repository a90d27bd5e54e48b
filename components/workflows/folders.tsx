import { Archive, Folder, type LucideIcon, Workflow } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { useId, useState } from 'react';
import type { WorkflowSummary } from '@/lib/services/workflows/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { formatCount } from '../format';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Field } from '../ui/field';
import { Form } from '../ui/form';
import { Input } from '../ui/input';
import { toast } from '../ui/toast';

/** Which workflows are shown. It is kept in the address, so that it survives a visit to the editor. */
export interface Shelf {
  folder?: string;
  archived?: boolean;
}

export function useShelf(): Shelf {
  const params = useSearchParams();
  return params.has('archived') ? { archived: true } : { folder: params.get('folder') ?? undefined };
}

function show({ folder, archived }: Shelf): void {
  const search = folder ? `?${new URLSearchParams({ folder })}` : '';
  history.replaceState(null, '', `/workflows${archived ? '?archived' : search}`);
}

/** A folder exists for as long as a workflow is in it. */
export function foldersOf(workflows: WorkflowSummary[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { folder } of workflows) if (folder !== null) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  return new Map([...counts].sort(([a], [b]) => a.localeCompare(b, undefined, { numeric: true })));
}

function ShelfButton({
  shelf,
  icon: Icon,
  label,
  count,
}: {
  shelf: Shelf;
  icon: LucideIcon;
  label: string;
  count?: number;
}) {
  const current = useShelf();
  return (
    <button
      type="button"
      aria-current={current.folder === shelf.folder && current.archived === shelf.archived}
      onClick={() => show(shelf)}
      className="flex h-8 shrink-0 items-center gap-2 rounded-md px-2 text-left text-muted -outline-offset-2! hover:bg-hover aria-[current=true]:bg-hover aria-[current=true]:font-medium aria-[current=true]:text-ink max-lg:max-w-56"
    >
      <Icon aria-hidden className="size-3.5 shrink-0" />
      <span className="flex-1 truncate">{label}</span>
      {count !== undefined && <span className="text-muted text-xs tabular-nums">{formatCount(count)}</span>}
    </button>
  );
}

export function Shelves({ workflows }: { workflows: WorkflowSummary[] | undefined }) {
  return (
    <nav aria-label="Folders" className="flex gap-0.5 max-lg:overflow-x-auto lg:flex-col">
      <ShelfButton shelf={{}} icon={Workflow} label="All" count={workflows?.length} />
      {[...foldersOf(workflows ?? [])].map(([folder, count]) => (
        <ShelfButton key={folder} shelf={{ folder }} icon={Folder} label={folder} count={count} />
      ))}
      <ShelfButton shelf={{ archived: true }} icon={Archive} label="Archived" />
    </nav>
  );
}

interface FolderDialogProps {
  title: string;
  help: string;
  action: string;
  current: string | null;
  /** Offered as they are typed. */
  folders?: string[];
  /** The label of the button that leaves no folder. */
  leave: string;
  save(folder: string | null): Promise<unknown>;
  onClose(): void;
}

function FolderDialog({ title, help, action, current, folders = [], leave, save, onClose }: FolderDialogProps) {
  const listId = useId();
  const saving = useAction(save, { refresh: ['/workflows'], inlineError: true, onSuccess: onClose });
  return (
    <Dialog open onOpenChange={onClose} title={title}>
      <Form names={['name']} error={saving.error} onSubmit={({ name }) => saving.mutate(name.trim())}>
        <Field label="Folder" help={help}>
          <Input
            name="name"
            required
            pattern=".*\S.*"
            maxLength={100}
            autoComplete="off"
            list={listId}
            defaultValue={current ?? ''}
          />
        </Field>
        <datalist id={listId}>
          {folders.map((folder) => (
            <option key={folder} value={folder} />
          ))}
        </datalist>
        <DialogActions>
          {current !== null && <Button onClick={() => saving.mutate(null)}>{leave}</Button>}
          <Button type="submit" variant="primary" busy={saving.isPending}>
            {action}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

export function MoveDialog({
  workflow: { id, name, folder },
  ...rest
}: { workflow: WorkflowSummary } & Pick<FolderDialogProps, 'folders' | 'onClose'>) {
  async function move(to: string | null) {
    await api.post(`/workflows/${id}/move`, { folder: to });
    toast.success(to === null ? `Took “${name}” out of its folder.` : `Moved “${name}” to ${to}.`);
  }
  return (
    <FolderDialog
      {...rest}
      title={`Move “${name}”`}
      help="Choose a folder, or type the name of a new one."
      action="Move"
      leave="Take out of its folder"
      current={folder}
      save={move}
    />
  );
}

export function EditFolder({ folder }: { folder: string }) {
  const [open, setOpen] = useState(false);
  async function rename(to: string | null) {
    await api.post('/folders/rename', { from: folder, to });
    show({ folder: to ?? undefined });
  }
  return (
    <>
      <Button variant="ghost" onClick={() => setOpen(true)}>
        Edit folder
      </Button>
      {open && (
        <FolderDialog
          title={`Edit “${folder}”`}
          help="Removing a folder keeps its workflows."
          action="Rename"
          leave="Remove folder"
          current={folder}
          save={rename}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
