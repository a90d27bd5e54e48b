import { Pin, Play, StepForward } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { useEffect, useRef, useState } from 'react';
import { useAction, useApi } from '@/components/api/queries';
import { formatCount } from '@/components/format';
import { InputForm } from '@/components/inputs/input-form';
import { JsonForm } from '@/components/inputs/json-form';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/states';
import { Segmented } from '@/components/ui/tabs';
import type { StepView } from '@/lib/services/runs/schema';
import { useEdit, useSession, useStudio } from '../state/context';
import { blockingCount, onlySelectedNode } from '../state/store';
import { canRun, startTest } from './step-actions';

const MODES = [
  { value: 'form', label: 'Form' },
  { value: 'json', label: 'JSON' },
] as const;

/** The input of the run that the editor was opened with, so that a test repeats it. */
function useLinkedInput(): unknown {
  const [id] = useState(useSearchParams().get('run'));
  const options = { search: { limit: 1 }, enabled: id !== null };
  return useApi<{ items: StepView[] }>(`/runs/${id}/steps`, options).data?.items[0]?.input;
}

function Pins() {
  const edit = useEdit();
  const pinned = useStudio(({ file }) => file.nodes.flatMap(({ id, pin }) => (pin ? [id] : [])).join(', '));
  const unpinAll = () => edit((file) => ({ ...file, nodes: file.nodes.map(({ pin: _, ...node }) => node) }));
  return (
    pinned && (
      <p className="flex items-center gap-1.5 text-muted text-xs">
        <Pin aria-hidden className="size-3 shrink-0 text-accent" />
        <span className="truncate">Pinned: {pinned}</span>
        <button type="button" className="link shrink-0" onClick={unpinAll}>
          Unpin all
        </button>
      </p>
    )
  );
}

export function TestForm() {
  const session = useSession();
  const { store } = session;
  const inputs = useStudio(({ compiled }) => compiled.inputs);
  const blocking = useStudio(blockingCount);
  const wanted = useStudio((state) => state.testWanted);
  const [chosen, setChosen] = useState<(typeof MODES)[number]['value']>('form');
  const box = useRef<HTMLDivElement>(null);
  const selected = useStudio((state) => [onlySelectedNode(state)].find(canRun)?.id);
  // The forms hand over only their values, so the button that sends them is noted here.
  const until = useRef<string>(undefined);
  const start = useAction((body: { input: unknown; until: string | undefined }) => startTest(session, body), {
    inlineError: true,
  });
  const linked = useLinkedInput();

  const initial = start.variables?.input ?? linked;
  const needsAnswers = inputs.length > 0 && initial === undefined;
  useEffect(() => {
    if (!wanted) return;
    store.setState({ testWanted: false });
    const form = box.current?.querySelector('form');
    if (blockingCount(store.getState()) > 0) store.setState({ dock: 'checks' });
    else if (needsAnswers && !form?.contains(document.activeElement))
      form?.querySelector<HTMLElement>('input, textarea, button')?.focus();
    else form?.querySelector<HTMLElement>('[type=submit]')?.click();
  }, [store, wanted, needsAnswers]);

  const stopAt = (node: string | undefined) => () => {
    until.current = node;
  };
  const form = {
    initial,
    onSubmit: (input: unknown) => !start.isPending && start.mutate({ input, until: until.current }),
    children: (
      <div className="grid grid-cols-1 gap-2">
        {start.error && <Notice>{start.error.message}</Notice>}
        <div className="flex flex-wrap items-center gap-2">
          <Button
            type="submit"
            variant="primary"
            icon={Play}
            busy={start.isPending}
            disabled={blocking > 0}
            onClick={stopAt(undefined)}
          >
            Run test
          </Button>
          {selected && (
            <Button
              type="submit"
              icon={StepForward}
              disabled={start.isPending}
              className="max-w-full"
              onClick={stopAt(selected)}
            >
              <span className="truncate">Run to {selected}</span>
            </Button>
          )}
          <span className="text-faint text-xs">
            {blocking > 0 ? `Fix ${formatCount(blocking, 'problem')} first.` : 'Requests and model calls are real.'}
          </span>
        </div>
        <Pins />
      </div>
    ),
  };
  return (
    <div ref={box} className="grid grid-cols-1 content-start gap-3 p-3">
      <div className="flex h-7 items-center justify-between">
        <h3 className="font-medium text-muted">Input</h3>
        {inputs.length > 0 && (
          <Segmented label="Form of the input" value={chosen} onChange={setChosen} options={MODES} />
        )}
      </div>
      {inputs.length > 0 && chosen === 'form' ? (
        <InputForm fields={inputs} {...form} />
      ) : (
        <JsonForm label="Input as JSON" {...form} />
      )}
    </div>
  );
}
