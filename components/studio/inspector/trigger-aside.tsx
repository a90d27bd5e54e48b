import { useApi } from '@/components/api/queries';
import { Health } from '@/components/publish/health';
import { NextTicks } from '@/components/publish/next-ticks';
import { Link } from '@/components/ui/link';
import { withDefaults } from '@/lib/graph/fields';
import type { NodeDefinition } from '@/lib/graph/node';
import type { WorkflowNode } from '@/lib/graph/workflow';
import type { ChannelView } from '@/lib/services/channels/schema';
import { useSession } from '../state/context';

/** What a trigger's settings come to, and how its channel is doing. */
export function TriggerAside({ node, definition }: { node: WorkflowNode; definition: NodeDefinition }) {
  const { workflowId } = useSession();
  const channels = useApi<{ items: ChannelView[] }>(`/workflows/${workflowId}/channels`).data?.items;
  const channel = channels?.find(({ nodeId, kind }) => nodeId === node.id && kind === definition.channel);
  return (
    <>
      {definition.channel === 'schedule' && <NextTicks config={withDefaults(definition.fields, node.config)} />}
      {channel ? (
        <p className="flex items-center gap-2 text-xs">
          <Health channel={channel} />
          <Link href={`/workflows/${workflowId}/publish?way=${channel.id}`} className="link">
            Its channel and deliveries
          </Link>
        </p>
      ) : (
        channels && <p className="text-faint text-xs">It goes live when you publish. Until then, try it with Test.</p>
      )}
    </>
  );
}
