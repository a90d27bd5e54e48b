import type { WorkflowSummary } from '@/lib/services/workflows/schema';
import { useApi } from '../../api/queries';
import { Link } from '../../ui/link';
import type { ChannelPanelProps } from '../panel';
import { Part } from '../part';

export function FailurePanel({ config }: ChannelPanelProps) {
  const ids = (config.of as { workflow: string }[]).map(({ workflow }) => workflow);
  const workflows = useApi<{ items: WorkflowSummary[] }>('/workflows', { enabled: ids.length > 0 }).data?.items;
  return (
    <>
      <Part title="It watches" about={ids.length === 0 && 'Every workflow of this workspace.'}>
        {workflows &&
          [...new Set(ids)].map((id) => (
            <Link key={id} href={`/runs?workflowId=${id}&status=failed`} className="link justify-self-start">
              {workflows.find((workflow) => workflow.id === id)?.name ?? 'An archived workflow'}
            </Link>
          ))}
      </Part>
      <Part
        title="Which failures start a run"
        about="Each failed run, once. Tests do not, and neither do runs that a failure has started: those raise an alert."
      />
    </>
  );
}
