import { schedule } from '@/lib/nodes/trigger/schedule/definition';
import { NextTicks } from '../next-ticks';
import type { ChannelPanelProps } from '../panel';
import { Part } from '../part';

const POLICIES = schedule.fields.filter(({ name }) => name === 'overlap' || name === 'missed');

export function SchedulePanel({ channel, config }: ChannelPanelProps) {
  return (
    <>
      <Part
        title="Next runs"
        about={!channel.enabled && 'None while it is off. Ticks that pass meanwhile are not made up for.'}
      >
        {channel.enabled && <NextTicks config={config} first={channel.nextAt ?? undefined} />}
      </Part>
      {POLICIES.map(({ name, label, titles }) => (
        <Part key={name} title={label} about={`${titles?.[String(config[name])]}.`} />
      ))}
    </>
  );
}
