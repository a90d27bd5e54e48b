import { Activity, Ban, Ellipsis, Pencil, RotateCw, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import type { IngestionView } from '@/lib/services/knowledge/ingestion/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { formatCount } from '../format';
import { IconButton } from '../ui/button';
import { confirm } from '../ui/confirm';
import { Menu, MenuItem, MenuSeparator } from '../ui/menu';
import { AddressDialog } from './add-address';

export function IngestionActions({ ingestion }: { ingestion: IngestionView }) {
  const { id, storeId, name, origin, status, runId, chunks } = ingestion;
  const path = `/stores/${storeId}`;
  const router = useRouter();
  const [editing, setEditing] = useState(false);
  const ask = useAction((verb: 'sync' | 'cancel') => api.post(`/ingestions/${id}/${verb}`), { refresh: [path] });
  const remove = useAction(() => api.delete(`/ingestions/${id}`), { refresh: [path] });
  async function askToRemove() {
    const description = `Its ${formatCount(chunks, 'chunk')} will leave the store. Adding it again is paid for anew.`;
    const question = { title: `Remove “${name}”?`, description, action: 'Remove', danger: true };
    if ((chunks === 0 && origin.kind === 'file') || (await confirm(question))) remove.mutate();
  }
  const [icon, label, verb] =
    status === 'queued' || status === 'running'
      ? ([Ban, 'Stop', 'cancel'] as const)
      : ([RotateCw, status === 'succeeded' ? 'Read again' : 'Retry', 'sync'] as const);
  return (
    <>
      <IconButton icon={icon} label={label} aria-label={`${label} ${name}`} onClick={() => ask.mutate(verb)} />
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
        {origin.kind !== 'file' && (
          <MenuItem icon={Pencil} onSelect={() => setEditing(true)}>
            Change…
          </MenuItem>
        )}
        <MenuItem icon={Activity} disabled={!runId} onSelect={() => router.push(`/runs/${runId}`)}>
          Show its run
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Trash2} danger onSelect={askToRemove}>
          Remove
        </MenuItem>
      </Menu>
      {editing && origin.kind !== 'file' && (
        <AddressDialog path={path} saved={origin} onClose={() => setEditing(false)} />
      )}
    </>
  );
}
