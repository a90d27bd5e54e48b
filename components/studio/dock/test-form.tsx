import { Play } from 'lucide-react';
import { type SubmitEvent, useEffect, useRef, useState } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/queries';
import { formatCount } from '@/components/format';
import { InputForm } from '@/components/inputs/input-form';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/input';
import { Notice } from '@/components/ui/states';
import { Segmented } from '@/components/ui/tabs';
import type { RunView } from '@/lib/services/runs/schema';
import { useSession, useStudio } from '../state/context';
import { blockingCount } from '../state/store';

const MODES = [
  { value: 'form', label: 'Form' },
  { value: 'json', label: 'JSON' },
] as const;

function JsonForm({ initial, onSubmit, children }: Omit<Parameters<typeof InputForm>[0], 'fields'>) {
  const [text, setText] = useState(() => JSON.stringify(initial ?? {}, null, 2));
  const [error, setError] = useState<string>();
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    try {
      onSubmit(JSON.parse(text.trim() || '{}'));
      setError(undefined);
    } catch (refusal) {
      setError(`This is not JSON. ${(refusal as Error).message}`);
    }
  }
  return (
    <form onSubmit={submit} className="grid grid-cols-1 gap-3">
      <Field label="Input as JSON" error={error} className="[&>label]:sr-only">
        <Textarea
          spellCheck={false}
          className="font-mono text-xs!"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
      {children}
    </form>
  );
}

export function TestForm() {
  const { store, autosave, workflowId } = useSession();
  const inputs = useStudio(({ compiled }) => compiled.inputs);
  const blocking = useStudio(blockingCount);
  const wanted = useStudio((state) => state.testWanted);
  const [chosen, setChosen] = useState<(typeof MODES)[number]['value']>('form');
  const box = useRef<HTMLDivElement>(null);
  const start = useAction(
    async (input: unknown) => {
      await autosave.settle();
      return api.post<RunView>(`/workflows/${workflowId}/test-runs`, { input });
    },
    { inlineError: true, onSuccess: ({ id }) => store.setState({ runId: id }) },
  );

  const hasRun = start.variables !== undefined;
  const needsAnswers = inputs.length > 0 && !hasRun;
  useEffect(() => {
    if (!wanted) return;
    store.setState({ testWanted: false });
    const form = box.current?.querySelector('form');
    if (blockingCount(store.getState()) > 0) store.setState({ dock: 'checks' });
    else if (needsAnswers && !form?.contains(document.activeElement))
      form?.querySelector<HTMLElement>('input, textarea, button')?.focus();
    else form?.requestSubmit();
  }, [store, wanted, needsAnswers]);

  const form = {
    initial: start.variables,
    onSubmit: (input: unknown) => !start.isPending && start.mutate(input),
    children: (
      <div className="grid grid-cols-1 gap-2">
        {start.error && <Notice>{start.error.message}</Notice>}
        <div className="flex items-center gap-3">
          <Button type="submit" variant="primary" icon={Play} busy={start.isPending} disabled={blocking > 0}>
            Run test
          </Button>
          <span className="text-faint text-xs">
            {blocking > 0 ? `Fix ${formatCount(blocking, 'problem')} first.` : 'Requests and model calls are real.'}
          </span>
        </div>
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
      {inputs.length > 0 && chosen === 'form' ? <InputForm fields={inputs} {...form} /> : <JsonForm {...form} />}
    </div>
  );
}
