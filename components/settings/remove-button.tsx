import { Trash2 } from 'lucide-react';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { IconButton } from '../ui/button';
import { confirm } from '../ui/confirm';

interface RemoveButtonProps {
  /** The list's path, and the item's last segment below it. */
  list: string;
  id: string;
  name: string;
  verb: string;
  consequence: string;
  /** The path to read again, if it is not the list's. */
  refresh?: string;
}

export function RemoveButton({ list, id, name, verb, consequence, refresh = list }: RemoveButtonProps) {
  const remove = useAction(() => api.delete(`${list}/${id}`), { refresh: [refresh] });
  async function ask() {
    if (await confirm({ title: `${verb} “${name}”?`, description: consequence, action: verb, danger: true }))
      remove.mutate();
  }
  return <IconButton icon={Trash2} label={`${verb} ${name}`} disabled={remove.isPending} onClick={ask} />;
}
