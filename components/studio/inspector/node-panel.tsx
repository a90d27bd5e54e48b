import { StatusIcon } from '@/components/ui/badge';
import { Tab, TabList, TabPanel, Tabs } from '@/components/ui/tabs';
import { updateNode } from '@/lib/graph/editing/nodes';
import type { WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { CommandButton } from '../commands/command-button';
import { useCommands } from '../commands/use-commands';
import { NodeIcon } from '../node-icon';
import { useSession, useStudio } from '../state/context';
import { LastStep } from './last-step';
import { NodeSettings } from './node-settings';

export function NodePanel({ node, onRename }: { node: WorkflowNode; onRename(id: string): void }) {
  const { store } = useSession();
  const commands = useCommands();
  const tab = useStudio((state) => state.tab);
  const status = useStudio(({ activity }) => activity.get(node.id)?.status);
  const definition = catalogue.get(node.type);
  const runs = !definition?.carries;
  const relabel = (label: string) =>
    store.getState().edit((file) => updateNode(file, node.id, { label: label || undefined }), `${node.id} label`);
  return (
    <Tabs
      value={runs ? tab : 'settings'}
      onValueChange={(next) => store.setState({ tab: next === 'run' ? next : 'settings' })}
      className="flex min-h-0 flex-1 flex-col"
    >
      <header className="px-4 pt-3">
        <div className="flex items-center gap-1">
          <NodeIcon definition={definition} />
          <input
            aria-label="Label"
            maxLength={200}
            value={node.label ?? ''}
            placeholder={definition?.title ?? node.type}
            onChange={({ target }) => relabel(target.value)}
            className="h-7 min-w-0 flex-1 truncate rounded-md px-1.5 font-semibold placeholder:text-ink hover:bg-hover focus:placeholder:text-faint"
          />
          <CommandButton size="sm" command={commands.connect} />
          <CommandButton size="sm" command={commands.duplicate} />
          <CommandButton size="sm" command={commands.remove} />
        </div>
        <p className="mt-1.5 text-muted text-xs">{definition?.summary}</p>
      </header>
      <TabList className="px-4">
        <Tab value="settings">Settings</Tab>
        {runs && <Tab value="run">Last run {status && <StatusIcon status={status} />}</Tab>}
      </TabList>
      <TabPanel value="settings" tabIndex={-1} data-form className="min-h-0 flex-1 overflow-y-auto outline-none">
        <NodeSettings node={node} onRename={onRename} />
      </TabPanel>
      <TabPanel value="run" className="-outline-offset-2 min-h-0 flex-1 overflow-y-auto">
        <LastStep node={node.id} />
      </TabPanel>
    </Tabs>
  );
}
