import { Eraser, SlidersHorizontal, Workflow } from 'lucide-react';
import { confirm } from '@/components/ui/confirm';
import { discardFlow, hasFlow, isAgent, startFlow } from '@/lib/graph/editing/agent';
import type { StudioStore } from '../state/store';
import { only } from './command';

export function agentCommands(store: StudioStore) {
  const { edit } = store.getState();

  async function discard(): Promise<void> {
    const confirmed = await confirm({
      title: 'Discard this flow?',
      description: 'The agent goes back to its default loop, as set under Configuration. Undo brings the flow back.',
      action: 'Discard flow',
      danger: true,
    });
    if (!confirmed) return;
    edit(({ notes: _, ...file }) => discardFlow(file));
    store.setState({ agentTab: 'configuration', selection: new Set(), runId: undefined });
  }

  return only(({ file }) => isAgent(file), {
    configuration: {
      label: 'Show the configuration',
      icon: SlidersHorizontal,
      applies: ({ agentTab }) => agentTab !== 'configuration',
      run: () => store.setState({ agentTab: 'configuration' }),
    },
    flow: {
      label: 'Show the flow',
      icon: Workflow,
      applies: ({ file, agentTab }) => hasFlow(file) && agentTab !== 'flow',
      run: () => store.setState({ agentTab: 'flow' }),
    },
    startFlow: {
      label: 'Start a flow',
      icon: Workflow,
      applies: ({ file }) => !hasFlow(file),
      run() {
        edit(startFlow);
        store.setState({ selection: new Set(), runId: undefined });
      },
    },
    discardFlow: {
      label: 'Discard flow',
      icon: Eraser,
      danger: true,
      applies: ({ file }) => hasFlow(file),
      run: discard,
    },
  });
}
