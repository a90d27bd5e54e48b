import { RefreshCw } from 'lucide-react';
import { useCan } from '../../accounts/use-can';
import { api } from '../../api/client';
import { useAction } from '../../api/queries';
import { Button } from '../../ui/button';
import { Link } from '../../ui/link';
import { toast } from '../../ui/toast';
import type { ChannelPanelProps } from '../panel';
import { Part } from '../part';

export function MailPanel({ channel, config }: ChannelPanelProps) {
  const canLook = useCan('run');
  const look = useAction(() => api.post(`/channels/${channel.id}/look`), {
    refresh: [`/workflows/${channel.workflowId}/channels`],
    onSuccess: () => toast.success('Looking for mail. What it finds shows under Deliveries.'),
  });
  const about = (
    <>
      {String(config.folder)} of the account{' '}
      <Link href="/credentials" className="link">
        {String(config.credential)}
      </Link>{' '}
      is read every {String(config.everySeconds)} seconds.
    </>
  );
  return (
    <>
      <Part title="Folder" about={about}>
        <Button
          icon={RefreshCw}
          className="justify-self-start"
          busy={look.isPending}
          disabled={!canLook || !channel.enabled}
          onClick={() => look.mutate()}
        >
          Look now
        </Button>
      </Part>
      <Part
        title="Which mail starts a run"
        about="Each one that has arrived since this was first published. What arrives during an outage, or while this is off, is caught up afterwards."
      />
    </>
  );
}
