import { FlaskConical, Pencil, Plug, Trash2 } from 'lucide-react';
import type { UseView } from '@/lib/services/uses/schema';
import type { CredentialView, Verdict } from '@/lib/services/vault/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { describeUses } from '../settings/uses';
import { Button, IconButton } from '../ui/button';
import { confirm } from '../ui/confirm';
import { toast } from '../ui/toast';
import { beginSignIn } from './sign-in';

/** Only a deletion that named its users is forced, so one who came since the list was read still stops it. */
async function askToDelete(name: string): Promise<void> {
  const { items } = await api.get<{ items: CredentialView[] }>('/credentials', { search: { uses: true } });
  const uses: UseView[] = items.find((item) => item.name === name)?.uses ?? [];
  const description = `${describeUses(uses)} Its secret cannot be had back.`;
  if (await confirm({ title: `Delete “${name}”?`, description, action: 'Delete', danger: true }))
    await api.delete(`/credentials/${name}?force=${uses.length > 0}`);
}

export function CredentialActions({ credential, onEdit }: { credential: CredentialView; onEdit(): void }) {
  const { name, connected } = credential;
  const connect = useAction(() => beginSignIn(name));
  const test = useAction(() => api.post<Verdict>(`/credentials/${name}/test`), {
    onSuccess: ({ passed, message }) =>
      passed
        ? toast.success(`${name} works. ${message}`)
        : toast.error(`${name}: ${message}`, { label: 'Edit', run: onEdit }),
  });
  const remove = useAction(() => askToDelete(name), { refresh: ['/credentials'] });
  return (
    <>
      {connected === false && (
        <Button
          size="sm"
          variant="primary"
          aria-label={`Connect ${name}`}
          busy={connect.isPending}
          onClick={() => connect.mutate()}
        >
          Connect
        </Button>
      )}
      {connected && <IconButton icon={Plug} label={`Connect ${name} again`} onClick={() => connect.mutate()} />}
      {connected !== false && (
        <IconButton
          icon={FlaskConical}
          label={`Test ${name}`}
          aria-busy={test.isPending}
          className="aria-busy:animate-pulse aria-busy:text-accent"
          onClick={() => test.isPending || test.mutate()}
        />
      )}
      <IconButton icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />
      <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => remove.mutate()} />
    </>
  );
}
