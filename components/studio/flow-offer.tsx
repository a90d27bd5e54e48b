import { Workflow } from 'lucide-react';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/states';
import { useCommands } from './commands/use-commands';

/** The Flow tab of an agent that has no flow. */
export function FlowOffer() {
  const { startFlow, draft } = useCommands();
  const actions = (
    <div className="flex flex-wrap justify-center gap-2">
      <Button variant="primary" icon={startFlow.icon} onClick={startFlow.run}>
        {startFlow.label}
      </Button>
      <Button icon={draft.icon} onClick={draft.run}>
        {draft.label}
      </Button>
    </div>
  );
  return (
    <div className="grid h-full place-items-center overflow-y-auto bg-canvas">
      <EmptyState icon={Workflow} title="This agent chooses its own steps" action={actions}>
        Draw a flow when the order matters: classify, look up, ask a person, send. It replaces the default loop until
        you discard it.
      </EmptyState>
    </div>
  );
}
