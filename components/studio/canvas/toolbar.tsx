import { Panel } from '@xyflow/react';
import { useStore } from 'zustand';
import { CommandButton } from '../commands/command-button';
import { useCommands } from '../commands/use-commands';
import { useSession } from '../state/context';

const Divider = () => <span className="mx-0.5 h-4 w-px bg-line" />;

export function Toolbar() {
  const commands = useCommands();
  const { temporal } = useSession().store;
  const canUndo = useStore(temporal, ({ pastStates }) => pastStates.length > 0);
  const canRedo = useStore(temporal, ({ futureStates }) => futureStates.length > 0);
  return (
    <Panel position="bottom-left" className="card m-3! flex items-center p-0.5">
      <span className="flex max-xl:hidden">
        <CommandButton command={commands.palette} />
      </span>
      <CommandButton command={commands.add} />
      <CommandButton command={commands.note} />
      <Divider />
      <CommandButton command={commands.undo} disabled={!canUndo} />
      <CommandButton command={commands.redo} disabled={!canRedo} />
      <Divider />
      <span className="flex @max-md:hidden">
        <CommandButton command={commands.zoomOut} />
        <CommandButton command={commands.zoomIn} />
      </span>
      <CommandButton command={commands.fit} />
      <CommandButton command={commands.tidy} />
      <Divider />
      <CommandButton command={commands.menu} />
    </Panel>
  );
}
