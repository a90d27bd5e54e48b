import type { ChannelView } from '@/lib/services/channels/schema';
import { useCan } from '../accounts/use-can';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { Form, fieldError } from '../ui/form';
import { Input } from '../ui/input';
import { toast } from '../ui/toast';
import { ChannelCap } from '../usage/cap-card';
import { Part } from './part';

function Rate({ channel }: { channel: ChannelView }) {
  const canChange = useCan('publish');
  const save = useAction((perMinute: string) => api.put(`/channels/${channel.id}`, { perMinute: Number(perMinute) }), {
    refresh: [`/workflows/${channel.workflowId}/channels`],
    inlineError: true,
    onSuccess: () => toast.success('The limit is saved.'),
  });
  return (
    <Form names={['perMinute']} error={save.error} onSubmit={({ perMinute }) => save.mutate(perMinute)}>
      <Field label="Deliveries a minute" error={fieldError(save.error, 'perMinute')}>
        <div className="flex max-w-xs gap-2">
          <Input
            name="perMinute"
            type="number"
            min={1}
            required
            defaultValue={channel.perMinute}
            disabled={!canChange}
          />
          <Button type="submit" busy={save.isPending} disabled={!canChange}>
            Save the limit
          </Button>
        </div>
      </Field>
    </Form>
  );
}

export function Limits({ channel }: { channel: ChannelView }) {
  return (
    <>
      <Part
        title="Daily cap"
        about="What its runs may spend on models. At the cap, it takes nothing more until the next day."
      >
        <ChannelCap channelId={channel.id} />
      </Part>
      <Part title="Rate limit" about="Deliveries beyond it start no run until there is room again.">
        <Rate channel={channel} />
      </Part>
    </>
  );
}
