import { Ellipsis } from 'lucide-react';
import { useStore } from 'zustand';
import { formatCost } from '@/components/format';
import { Badge } from '@/components/ui/badge';
import { Button, IconButton } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { Menu, MenuSeparator } from '@/components/ui/menu';
import { Tab, TabList } from '@/components/ui/tabs';
import { Tooltip } from '@/components/ui/tooltip';
import { hasFlow, isAgent } from '@/lib/graph/editing/agent';
import { CommandButton, CommandItem } from './commands/command-button';
import { describeKeys } from './commands/keys';
import { useCommands } from './commands/use-commands';
import { CopilotButton } from './copilot';
import { PlaygroundButton } from './dock/playground-panel';
import { Publish } from './publish';
import { useSession, useStudio } from './state/context';

const SAVE_WORDS = { saved: 'Saved', saving: 'Saving…', failed: 'Not saved', conflict: 'Not saved' };

function AgentTabs() {
  const { discardFlow } = useCommands();
  const canDiscard = useStudio(({ file }) => hasFlow(file));
  return (
    <div className="flex shrink-0 items-center justify-between border-b bg-surface px-4">
      <TabList aria-label="Agent" className="-mb-px">
        <Tab value="configuration">Configuration</Tab>
        <Tab value="flow">Flow {canDiscard && <Badge tone="accent">In use</Badge>}</Tab>
      </TabList>
      {canDiscard && (
        <Button size="sm" variant="ghost" icon={discardFlow.icon} onClick={discardFlow.run}>
          {discardFlow.label}
        </Button>
      )}
    </div>
  );
}

export function Header() {
  const hasTabs = useStudio(({ file }) => isAgent(file));
  return (
    <>
      <TitleBar />
      {hasTabs && <AgentTabs />}
    </>
  );
}

function TitleBar() {
  const { store, autosave, workflowId } = useSession();
  const { test, runs, versions, copilot, draft, exportFile, menu } = useCommands();
  const name = useStudio(({ file }) => file.name);
  const budgetUsd = useStudio(({ file }) => file.budgetUsd);
  const { kind } = useStore(autosave.status);
  const { publishedVersion, hasChanges } = useStore(autosave.remote);
  return (
    <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-2 gap-y-1.5 border-b bg-surface px-4 py-1.5">
      <title>{`${name} · Millrace`}</title>
      <div className="flex min-w-0 flex-1 items-center gap-2 max-sm:basis-full">
        <Link href="/workflows" className="text-muted hover:text-ink max-sm:hidden">
          Workflows
        </Link>
        <span aria-hidden className="text-line-strong max-sm:hidden">
          /
        </span>
        <h1 className="-ml-1.5 flex min-w-12 max-w-80">
          <button
            type="button"
            title="Name, description and budget"
            onClick={() => store.setState({ selection: new Set(), wanted: { field: 'workflow' } })}
            className="h-7 truncate rounded-md px-1.5 font-semibold hover:bg-hover"
          >
            {name}
          </button>
        </h1>
        <Badge tone={publishedVersion === null ? 'neutral' : 'success'}>
          {publishedVersion === null ? 'Draft' : `Version ${publishedVersion} live`}
        </Badge>
        {publishedVersion !== null && hasChanges && (
          <span className="flex max-lg:hidden">
            <Badge>Unpublished changes</Badge>
          </span>
        )}
        <span
          role="status"
          aria-label="Save status"
          className={`flex-1 whitespace-nowrap text-xs ${kind === 'failed' || kind === 'conflict' ? 'text-danger' : 'text-faint'}`}
        >
          {SAVE_WORDS[kind]}
        </span>
      </div>
      {budgetUsd !== undefined && (
        <span className="mr-1 whitespace-nowrap text-muted text-xs max-lg:hidden">
          At most <span className="money">{formatCost(budgetUsd)}</span> a run
        </span>
      )}
      <Button asChild variant="ghost" icon={runs.icon} className="max-lg:hidden">
        <Link href={`/runs?workflowId=${workflowId}`}>Runs</Link>
      </Button>
      <span className="flex max-lg:hidden">
        <CommandButton command={versions} />
      </span>
      <Menu trigger={<IconButton icon={Ellipsis} label="More" />}>
        <CommandItem command={copilot} />
        <CommandItem command={draft} />
        <CommandItem command={versions} />
        <CommandItem command={runs} />
        <CommandItem command={exportFile} />
        <MenuSeparator />
        <CommandItem command={menu} />
      </Menu>
      <CopilotButton />
      <PlaygroundButton />
      <Tooltip label={test.label} shortcut={describeKeys(test.keys)}>
        <Button icon={test.icon} onClick={test.run} className="max-sm:ml-auto">
          Test
        </Button>
      </Tooltip>
      <Publish />
    </header>
  );
}
