import type { ChannelView } from '@/lib/services/channels/schema';
import { Badge, type Tone } from '../ui/badge';

const HEALTH: Record<ChannelView['health'], [string, Tone]> = {
  off: ['Off', 'neutral'],
  unused: ['Ready', 'info'],
  healthy: ['Healthy', 'success'],
  troubled: ['Check', 'warning'],
  failing: ['Failing', 'danger'],
};

export function Health({ channel }: { channel: ChannelView }) {
  const [label, tone] = HEALTH[channel.health];
  return <Badge tone={tone}>{label}</Badge>;
}
