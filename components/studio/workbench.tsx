import { onFirstUse } from '@/components/on-first-use';
import { Skeleton } from '@/components/ui/states';
import { TabPanel, Tabs } from '@/components/ui/tabs';
import { isAgent } from '@/lib/graph/editing/agent';
import { CommandMenu } from './commands/command-menu';
import { Palette } from './commands/palette';
import { useShortcuts } from './commands/use-shortcuts';
import { CopilotPanel, useCopilotOpen } from './copilot';
import { Dialogs } from './dialogs';
import { Dock } from './dock/dock';
import { PlaygroundPanel, usePlaygroundOpen } from './dock/playground-panel';
import { FlowOffer } from './flow-offer';
import { Header } from './header';
import { Inspector } from './inspector/inspector';
import { SaveTrouble } from './save-trouble';
import { useSession, useStudio } from './state/context';
import { showsCanvas } from './state/store';
import { useChecks } from './state/use-checks';

// An agent without a flow never needs the one, nor a workflow the other.
const Canvas = onFirstUse(async () => (await import('./canvas/canvas')).Canvas, <div className="h-full bg-canvas" />);
const AgentConfiguration = onFirstUse(
  async () => (await import('./agent')).AgentConfiguration,
  <div className="mx-auto max-w-2xl p-4">
    <Skeleton />
  </div>,
);

const PANEL = 'flex min-h-0 flex-1 outline-none max-md:flex-col';

export function Workbench() {
  useChecks();
  useShortcuts();
  const { store } = useSession();
  const hasTabs = useStudio(({ file }) => isAgent(file));
  const tab = useStudio((state) => state.agentTab);
  const isDrawing = useStudio(showsCanvas);
  const [hasPlayground, hasCopilot] = [usePlaygroundOpen(), useCopilotOpen()];
  const isChatting = hasPlayground || hasCopilot;
  const body = (
    <>
      {isDrawing && !isChatting && <Palette />}
      <div className="flex min-h-0 min-w-0 flex-1 flex-col">
        <div className="relative min-h-0 flex-1">
          {isDrawing ? <Canvas /> : tab === 'flow' ? <FlowOffer /> : <AgentConfiguration />}
          <SaveTrouble />
          <CommandMenu />
        </div>
        <Dock />
      </div>
      <div className={isChatting ? 'contents max-xl:hidden' : 'contents'}>{isDrawing && <Inspector />}</div>
      {hasPlayground && <PlaygroundPanel />}
      {hasCopilot && <CopilotPanel />}
    </>
  );
  return (
    <Tabs
      value={tab}
      onValueChange={(next) => store.setState({ agentTab: next === 'flow' ? next : 'configuration' })}
      className="studio flex h-full min-h-0 flex-col"
    >
      <Header />
      {/* One panel serves both tabs, so that the dock keeps its input and its conversation. */}
      {hasTabs ? (
        <TabPanel value={tab} tabIndex={-1} className={PANEL}>
          {body}
        </TabPanel>
      ) : (
        <div className={PANEL}>{body}</div>
      )}
      <Dialogs />
    </Tabs>
  );
}
