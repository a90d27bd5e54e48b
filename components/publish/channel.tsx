import { useCan } from '../accounts/use-can';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Field } from '../ui/field';
import { Switch } from '../ui/input';
import { Notice } from '../ui/states';
import { Tab, TabList, TabPanel, Tabs } from '../ui/tabs';
import { Time } from '../ui/time';
import { Deliveries } from './deliveries';
import { Health } from './health';
import { Limits } from './limits';
import type { ChannelPanelProps } from './panel';
import { CHANNEL_PANELS } from './panels';

/** What all kinds of channel share, around the panel of this one's kind. */
export function Channel({ title, ...props }: ChannelPanelProps & { title: string }) {
  const { channel } = props;
  const { id, workflowId, kind, enabled, health, trouble, lastDeliveryAt } = channel;
  const Panel = CHANNEL_PANELS[kind];
  const canChange = useCan('publish');
  const turn = useAction((on: boolean) => api.put(`/channels/${id}`, { enabled: on }), {
    refresh: [`/workflows/${workflowId}/channels`],
  });
  return (
    <>
      <header className="flex items-start justify-between gap-4">
        <div className="min-w-0">
          <h2 className="flex items-center gap-2 font-semibold text-base">
            <span className="truncate">{title}</span> <Health channel={channel} />
          </h2>
          <p className="text-muted text-xs">
            {lastDeliveryAt ? (
              <>
                Last delivery <Time value={lastDeliveryAt} />
              </>
            ) : (
              'No delivery yet'
            )}
          </p>
        </div>
        <Field inline label="On" className="shrink-0">
          <Switch checked={enabled} disabled={!canChange} onCheckedChange={(on) => turn.mutate(on)} />
        </Field>
      </header>
      {trouble && <Notice tone={health === 'failing' ? 'danger' : 'warning'}>{trouble}</Notice>}
      <Tabs defaultValue="use" className="grid grid-cols-1 gap-4">
        <TabList aria-label={title}>
          <Tab value="use">Set up</Tab>
          <Tab value="deliveries">Deliveries</Tab>
          <Tab value="limits">Limits</Tab>
        </TabList>
        <TabPanel value="use">{Panel && <Panel {...props} />}</TabPanel>
        <TabPanel value="deliveries">
          <Deliveries channelId={id} />
        </TabPanel>
        <TabPanel value="limits">
          <Limits channel={channel} />
        </TabPanel>
      </Tabs>
    </>
  );
}
