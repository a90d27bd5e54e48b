import clsx from 'clsx';
import { Layers } from 'lucide-react';
import { type RefObject, useEffect, useRef, useState } from 'react';
import { formatCount } from '@/components/format';
import { onFirstUse } from '@/components/on-first-use';
import { Button } from '@/components/ui/button';
import { EmptyState, Skeleton } from '@/components/ui/states';
import { useCommands } from '../commands/use-commands';
import { useSession, useStudio } from '../state/context';
import { onlySelectedEdge, onlySelectedNode, selectedNodes } from '../state/store';
import { EdgePanel } from './edge-panel';
import { CONTROLS } from './editors/props';
import { WorkflowPanel } from './workflow-panel';

// The forms are fetched with the first selection, so that the canvas opens without them.
const NodePanel = onFirstUse(
  async () => (await import('./node-panel')).NodePanel,
  <div data-form className="p-4">
    <div aria-busy>
      <Skeleton />
    </div>
  </div>,
);

function SeveralPanel({ count }: { count: number }) {
  const { duplicate, remove } = useCommands();
  const actions = [duplicate, remove].map(({ label, icon, run }) => (
    <Button key={label} icon={icon} onClick={run}>
      {label}
    </Button>
  ));
  return (
    <EmptyState
      icon={Layers}
      title={`${formatCount(count, 'node')} selected`}
      action={<div className="flex gap-2">{actions}</div>}
    >
      Drag them together, or copy them and paste into any workflow.
    </EmptyState>
  );
}

const PATIENCE_FRAMES = 120;

/** Puts the cursor in the wanted field. A text field may still be loading, so this looks again for a while. */
export function useWantedField(panel: RefObject<HTMLElement | null>): void {
  const { store } = useSession();
  const wanted = useStudio((state) => state.wanted);
  useEffect(() => {
    if (!wanted) return;
    store.setState({ tab: 'settings' });
    let frames = 0;
    let request = requestAnimationFrame(function look() {
      const form = panel.current?.querySelector('[data-form]');
      const field = form?.querySelector(wanted.field ? `[data-field="${CSS.escape(wanted.field)}"]` : '[data-field]');
      const scope = field ?? form;
      if (scope?.querySelector('[aria-busy]') && frames++ < PATIENCE_FRAMES) {
        request = requestAnimationFrame(look);
        return;
      }
      (scope?.querySelector<HTMLElement>(CONTROLS) ?? scope?.querySelector('button'))?.focus();
      store.setState({ wanted: undefined });
    });
    return () => cancelAnimationFrame(request);
  }, [store, wanted, panel]);
}

export function Inspector() {
  const node = useStudio(onlySelectedNode);
  const edge = useStudio(onlySelectedEdge);
  const count = useStudio((state) => selectedNodes(state).length);
  // A phone has no room for the canvas, the dock and the workflow's settings at once.
  const yields = useStudio(({ dock, selection, wanted }) => dock !== undefined && selection.size === 0 && !wanted);
  const panel = useRef<HTMLElement>(null);
  useWantedField(panel);
  // A renamed node is still the same node: its form keeps its place and its cursor.
  const [renamed, setRenamed] = useState<{ id: string; key: string }>();
  const key = renamed && renamed.id === node?.id ? renamed.key : node?.id;
  if (renamed && node && renamed.id !== node.id) setRenamed(undefined);
  return (
    <aside
      ref={panel}
      aria-label="Inspector"
      className={clsx(
        'flex min-h-0 shrink-0 flex-col bg-surface max-md:h-2/5 max-md:border-t md:w-88 md:border-l 2xl:w-100',
        yields && 'max-md:not-focus-within:hidden',
      )}
    >
      {node && <NodePanel key={key} node={node} onRename={(id) => setRenamed({ id, key: key ?? id })} />}
      {edge && <EdgePanel edge={edge} />}
      {count > 1 && <SeveralPanel count={count} />}
      {count === 0 && !edge && <WorkflowPanel />}
    </aside>
  );
}
