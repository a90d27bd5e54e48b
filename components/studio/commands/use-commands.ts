import {
  Activity,
  Command as CommandIcon,
  Download,
  FlaskConical,
  History,
  ListChecks,
  Redo2,
  Save,
  Settings2,
  Sparkles,
  Undo2,
} from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useMemo } from 'react';
import { openCopilot } from '../copilot/open';
import { debugCommands } from '../dock/debug-commands';
import { useSession } from '../state/context';
import { showsCanvas } from '../state/store';
import { agentCommands } from './agent-commands';
import { canvasCommands } from './canvas-commands';
import type { Command } from './command';
import { useClipboard } from './use-clipboard';

/** Every action of the editor, once: the toolbar, the menus and the shortcuts all come from here. */
export function useCommands() {
  const session = useSession();
  const router = useRouter();
  const clipboard = useClipboard();
  return useMemo(() => {
    const { store, view, autosave, workflowId } = session;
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
      ...debugCommands(session),
      checks: { label: 'Show the checks', icon: ListChecks, run: () => store.setState({ dock: 'checks' }) },
      settings: {
        label: 'Workflow settings and budget',
        icon: Settings2,
        keys: ['escape'],
        applies: showsCanvas,
        run: () => select([]),
      },
      versions: {
        label: 'Version history',
        icon: History,
        keys: ['h'],
        run: () => store.setState({ dialog: 'versions' }),
      },
      copilot: { label: 'Ask Copilot', icon: Sparkles, run: () => openCopilot() },
      draft: { label: 'Draft with a prompt', icon: Sparkles, run: () => store.setState({ dialog: 'draft' }) },
      exportFile: { label: 'Export as a file', icon: Download, run: () => store.setState({ dialog: 'export' }) },
      runs: { label: 'Past runs', icon: Activity, run: () => router.push(`/runs?workflowId=${workflowId}`) },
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
  }, [session, router, clipboard]);
}

export type Commands = ReturnType<typeof useCommands>;
