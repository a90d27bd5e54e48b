import { Command as CommandIcon, FlaskConical, ListChecks, Redo2, Save, Settings2, Undo2 } from 'lucide-react';
import { useMemo } from 'react';
import { useView } from '../canvas/use-view';
import { useSession } from '../state/context';
import { showsCanvas } from '../state/store';
import { agentCommands } from './agent-commands';
import { canvasCommands } from './canvas-commands';
import type { Command } from './command';
import { useClipboard } from './use-clipboard';

/** Every action of the editor, once: the toolbar, the menus and the shortcuts all come from here. */
export function useCommands() {
  const { store, autosave } = useSession();
  const view = useView();
  const clipboard = useClipboard();
  return useMemo(() => {
    const { select } = store.getState();
    const history = store.temporal.getState();
    const commands = {
      ...canvasCommands(store, view, clipboard),
      test: {
        label: 'Test the workflow',
        icon: FlaskConical,
        keys: ['mod+enter'],
        whileTyping: true,
        run: () => store.setState({ dock: 'test', testWanted: true }),
      },
      checks: { label: 'Show the checks', icon: ListChecks, run: () => store.setState({ dock: 'checks' }) },
      settings: {
        label: 'Workflow settings and budget',
        icon: Settings2,
        keys: ['escape'],
        applies: showsCanvas,
        run: () => select([]),
      },
      ...agentCommands(store),
      undo: { label: 'Undo', icon: Undo2, keys: ['mod+z'], run: () => history.undo() },
      redo: { label: 'Redo', icon: Redo2, keys: ['mod+shift+z', 'mod+y'], run: () => history.redo() },
      save: { label: 'Save now', icon: Save, keys: ['mod+s'], whileTyping: true, run: () => autosave.flush() },
      menu: {
        label: 'Commands',
        icon: CommandIcon,
        keys: ['mod+k'],
        whileTyping: true,
        applies: ({ menu }) => !menu,
        run: () => store.setState({ menu: { kind: 'commands' } }),
      },
    } satisfies Record<string, Command>;
    return commands as Record<keyof typeof commands, Command>;
  }, [store, autosave, view, clipboard]);
}

export type Commands = ReturnType<typeof useCommands>;
