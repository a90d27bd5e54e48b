import { Eye, RefreshCw } from 'lucide-react';
import { useState } from 'react';
import { useCan } from '../accounts/use-can';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { confirm } from '../ui/confirm';
import { Snippet } from '../ui/copy';

/** A channel's secret, fetched only when it is asked for. */
export function ChannelSecret({ channelId }: { channelId: string }) {
  const path = `/channels/${channelId}/secret`;
  const [secret, setSecret] = useState<string>();
  const onSuccess = (answer: { secret: string }) => setSecret(answer.secret);
  const show = useAction(() => api.get<{ secret: string }>(path), { onSuccess });
  const renew = useAction(() => api.post<{ secret: string }>(path), { onSuccess });
  async function askToRenew() {
    const description = 'The old one stops working at once. Whoever uses it needs the new one.';
    if (await confirm({ title: 'Replace the secret?', description, action: 'Replace', danger: true })) renew.mutate();
  }
  if (!useCan('publish')) return <p className="text-muted">Only members who may publish can see the secret.</p>;
  return (
    <div className="grid grid-cols-1 gap-2">
      {secret && <Snippet text={secret} label="Copy the secret" />}
      <div className="flex flex-wrap gap-2">
        <Button icon={Eye} busy={show.isPending} onClick={() => (secret ? setSecret(undefined) : show.mutate())}>
          {secret ? 'Hide the secret' : 'Show the secret'}
        </Button>
        <Button variant="ghost" icon={RefreshCw} busy={renew.isPending} onClick={askToRenew}>
          Replace it
        </Button>
      </div>
    </div>
  );
}
