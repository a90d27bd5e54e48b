import { MessagesSquare, Pin, StepForward } from 'lucide-react';
import { toast } from '@/components/ui/toast';
import type { Command } from '../commands/command';
import type { Session } from '../state/context';
import { onlySelectedNode, showsCanvas } from '../state/store';
import { togglePlayground } from './playground-panel';
import { canPin, canRun, runStep, togglePin } from './step-actions';

export function debugCommands(session: Session) {
  // A held key would otherwise start a run with each repeat.
  let busy = false;
  const onSelected = (act: typeof runStep) => async () => {
    const node = onlySelectedNode(session.store.getState());
    if (!node || busy) return;
    busy = true;
    await act(session, node.id).catch((error: Error) => toast.error(error.message));
    busy = false;
  };
  return {
    runStep: {
      label: 'Run this step',
      icon: StepForward,
      keys: ['mod+e'],
      whileTyping: true,
      applies: (state) => showsCanvas(state) && canRun(onlySelectedNode(state)),
      run: onSelected(runStep),
    },
    pin: {
      label: 'Pin or unpin its output',
      icon: Pin,
      keys: ['p'],
      applies: (state) => showsCanvas(state) && canPin(onlySelectedNode(state)),
      run: onSelected(togglePin),
    },
    playground: {
      label: 'Open or close the Playground',
      icon: MessagesSquare,
      keys: ['mod+j'],
      whileTyping: true,
      run: togglePlayground,
    },
  } satisfies Record<string, Command>;
}
