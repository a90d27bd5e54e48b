import { useEffect } from 'react';
import { focusNode } from '../canvas/focus';
import { useSession } from '../state/context';
import { onlySelectedNode, showsCanvas } from '../state/store';
import { isAvailable } from './command';
import { matches } from './keys';
import { useClipboard } from './use-clipboard';
import { useCommands } from './use-commands';

const isWithin = ({ target }: Event, selector: string) =>
  target instanceof Element && target.closest(selector) !== null;
const isTyping = (event: Event) => isWithin(event, 'input, textarea, select, [contenteditable]');
const isInOverlay = (event: Event) => isWithin(event, '[role=dialog], [role=menu]');

export function useShortcuts(): void {
  const { store } = useSession();
  const commands = useCommands();
  const clipboard = useClipboard();
  useEffect(() => {
    function press(event: KeyboardEvent): void {
      if (isInOverlay(event)) return;
      if (event.key === 'Escape' && (isTyping(event) || isWithin(event, '[data-form]'))) {
        if (!event.defaultPrevented) focusNode(onlySelectedNode(store.getState())?.id);
        return;
      }
      const command = Object.values(commands).find(
        ({ keys, native }) => !native && keys?.some((key) => matches(key, event)),
      );
      if (!command || (isTyping(event) && !command.whileTyping)) return;
      // A stray key on one of the inspector's buttons should not delete the node that it shows.
      if (isWithin(event, '[data-form]') && !event.metaKey && !event.ctrlKey) return;
      if (!isAvailable(command, store.getState())) return;
      event.preventDefault();
      command.run();
    }
    function transfer(event: ClipboardEvent): void {
      if (isTyping(event) || isInOverlay(event) || !event.clipboardData || !showsCanvas(store.getState())) return;
      if (event.type === 'paste') {
        clipboard.paste(event.clipboardData.getData('text/plain'));
        return;
      }
      const text = document.getSelection()?.toString() ? undefined : clipboard.copy();
      if (text === undefined) return;
      event.preventDefault();
      event.clipboardData.setData('text/plain', text);
      if (event.type === 'cut') commands.remove.run();
    }
    const listening = new AbortController();
    const { signal } = listening;
    document.addEventListener('keydown', press, { signal });
    for (const type of ['copy', 'cut', 'paste'] as const) document.addEventListener(type, transfer, { signal });
    return () => listening.abort();
  }, [store, commands, clipboard]);
}
