import { useReactFlow } from '@xyflow/react';
import { DropdownMenu } from 'radix-ui';
import { Fragment, type MouseEvent, type ReactNode, useRef, useState } from 'react';
import { MenuSeparator } from '@/components/ui/menu';
import type { Point } from '@/lib/graph/editing/geometry';
import { isAvailable } from '../commands/command';
import { CommandItem } from '../commands/command-button';
import { type Commands, useCommands } from '../commands/use-commands';
import { useSession } from '../state/context';
import { onlySelectedEdge, onlySelectedNode, type StudioState } from '../state/store';
import { focusNode } from './focus';

function sectionsFor(state: StudioState): (keyof Commands)[][] {
  if (state.selection.size === 0)
    return [
      ['add', 'note', 'paste'],
      ['selectAll', 'tidy', 'fit'],
    ];
  if (onlySelectedEdge(state)) return [['add', 'configure'], ['remove']];
  return [['configure', 'connect'], ['runStep', 'pin'], ['copy', 'cut', 'duplicate'], ['remove']];
}

/** Offers what can be done with whatever is right-clicked inside it. The menu key and a long press count too. */
export function ContextMenu({ children }: { children: ReactNode }) {
  const { store } = useSession();
  const flow = useReactFlow();
  const commands = useCommands();
  const [point, setPoint] = useState<Point>();
  const chosen = useRef<() => void>(undefined);

  function open(event: MouseEvent): void {
    const { target, clientX: x, clientY: y } = event;
    if (!(target instanceof Element) || target.closest('textarea, .react-flow__panel')) return;
    event.preventDefault();
    if (target.closest('[role=menu]')) return;
    const { selection, select } = store.getState();
    const id = target.closest<HTMLElement>('.react-flow__node, .react-flow__edge, .wire-label')?.dataset.id;
    if (id !== undefined && !selection.has(id)) select([id]);
    else if (target.matches('.react-flow__pane')) select([]);
    setPoint({ x, y });
  }

  // A choice waits for the menu to close, which would otherwise take the focus from whatever it opens.
  function closed(event: Event): void {
    event.preventDefault();
    if (document.activeElement === document.body) focusNode(onlySelectedNode(store.getState())?.id);
    runChoice();
  }

  // Also before the next press, which on a busy machine can come first and change the selection that the choice is for.
  function runChoice(): void {
    chosen.current?.();
    chosen.current = undefined;
  }

  const state = store.getState();
  const sections = (point ? sectionsFor(state) : [])
    .map((names) => names.filter((name) => isAvailable(commands[name], state)))
    .filter((names) => names.length > 0);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the events of the canvas inside it.
    <div className="size-full" onContextMenu={open} onPointerDownCapture={runChoice}>
      {children}
      {point && (
        <DropdownMenu.Root key={`${point.x} ${point.y}`} open modal={false} onOpenChange={() => setPoint(undefined)}>
          <DropdownMenu.Trigger
            aria-label="Actions"
            tabIndex={-1}
            className="fixed"
            style={{ left: point.x, top: point.y }}
          />
          <DropdownMenu.Portal>
            <DropdownMenu.Content
              align="start"
              collisionPadding={8}
              onCloseAutoFocus={closed}
              className="floating min-w-56 p-1 outline-none"
            >
              {sections.map((names, index) => (
                <Fragment key={names[0]}>
                  {index > 0 && <MenuSeparator />}
                  {names.map((name) => (
                    <CommandItem
                      key={name}
                      command={commands[name]}
                      onSelect={() => {
                        chosen.current = () =>
                          (commands[name].runAt ?? commands[name].run)(flow.screenToFlowPosition(point));
                      }}
                    />
                  ))}
                </Fragment>
              ))}
            </DropdownMenu.Content>
          </DropdownMenu.Portal>
        </DropdownMenu.Root>
      )}
    </div>
  );
}
