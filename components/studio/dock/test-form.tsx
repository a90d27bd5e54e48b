import { Pin, Play, StepForward } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { useEffect, useRef, useState } from 'react';
import { useAction, useApi } from '@/components/api/queries';
import { formatCount } from '@/components/format';
import { InputForm } from '@/components/inputs/input-form';
import { JsonForm } from '@/components/inputs/json-form';
import { Button } from '@/components/ui/button';
import { Select } from '@/components/ui/input';
import { Notice } from '@/components/ui/states';
import { Segmented } from '@/components/ui/tabs';
import type { StepView } from '@/lib/services/runs/schema';
import { useEdit, useSession, useStudio } from '../state/context';
import { blockingCount, onlySelectedNode } from '../state/store';
import { canRun, startTest } from './step-actions';
import { useEntry } from './use-entry';

const MODES = [
  { value: 'form', label: 'Form' },
  { value: 'json', label: 'JSON' },
] as const;

/** The first step of the run that the editor was opened with, so that a test repeats it. */
function useLinkedStep(): StepView | undefined {
  const [id] = useState(useSearchParams().get('run'));
  const options = { search: { limit: 1 }, enabled: id !== null };
  return useApi<{ items: StepView[] }>(`/runs/${id}/steps`, options).data?.items[0];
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
  const linked = useLinkedStep();
  const { entries, choose, id: entry, inputs, sample } = useEntry(linked?.node);
  const blocking = useStudio(blockingCount);
  // A problem that was mended a moment ago must not stop the run.
  const wanted = useStudio(({ testWanted, checked, file }) => testWanted && checked === file);
  const [chosen, setChosen] = useState<(typeof MODES)[number]['value']>('form');
  const box = useRef<HTMLDivElement>(null);
  const selected = useStudio((state) => [onlySelectedNode(state)].find(canRun)?.id);
  // The forms hand over only their values, so the button that sends them is noted here.
  const until = useRef<string>(undefined);
  const start = useAction((body: Parameters<typeof startTest>[1]) => startTest(session, body), {
    inlineError: true,
  });

  const isFor = (trigger: string | undefined) => entries.length === 1 || trigger === entry;
  // A sample follows its node's settings, and what was typed over it stays in the form.
  const last = sample === undefined && isFor(start.variables?.entry) ? start.variables?.input : undefined;
  const initial = last ?? (isFor(linked?.node) ? linked?.input : undefined) ?? sample;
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
    onSubmit: (input: unknown) => !start.isPending && start.mutate({ input, entry, until: until.current }),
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
      <div className="flex min-h-7 items-center justify-between gap-2">
        <h3 className="font-medium text-muted">Input</h3>
        {entries.length > 1 && (
          <Select aria-label="Trigger" className="flex-1" value={entry} onChange={({ target }) => choose(target.value)}>
            {entries.map(({ node: { id, source, definition } }) => (
              <option key={id} value={id}>
                {source.label ?? definition.title} ({id})
              </option>
            ))}
          </Select>
        )}
        {inputs.length > 0 && (
          <Segmented label="Form of the input" value={chosen} onChange={setChosen} options={MODES} />
        )}
      </div>
      {inputs.length > 0 && chosen === 'form' ? (
        <InputForm key={entry} fields={inputs} {...form} />
      ) : (
        <JsonForm key={entry} label="Input as JSON" {...form} />
      )}
    </div>
  );
}
