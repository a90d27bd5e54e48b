import { api } from '@/components/api/client';
import { useAction } from '@/components/api/queries';
import { Dialog, SubmitOrCancel } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { fieldError } from '@/components/ui/form';
import { Input, Textarea } from '@/components/ui/input';
import { Notice } from '@/components/ui/states';
import type { Expectations, TestCase } from '@/lib/services/test-sets/schema';
import { caseFrom, jsonText } from './case-form';
import { afterEditing, casesPath } from './paths';
import { ScriptRows } from './script-rows';

interface CaseEditorProps {
  workflowId: string;
  /** With an id, the case is changed. */
  initial: Partial<TestCase> & { id?: string };
  /** The ids of the workflow's nodes, where they are at hand. */
  steps?: string[];
  onSaved?(): void;
  onClose(): void;
}

const ASSERTIONS: [name: keyof Expectations, label: string, help: string, kind?: 'long' | 'number'][] = [
  ['contains', 'Contains', 'One text on each line. Each must appear.', 'long'],
  ['exact', 'Is exactly', 'Space at either end is ignored.', 'long'],
  ['rubric', 'Rubric', 'The default model judges the answer by it.', 'long'],
  ['schema', 'Fits the JSON Schema', 'The answer must be JSON.', 'long'],
  ['regex', 'Matches', 'A regular expression.'],
  ['failsWith', 'Fails with', 'An error code. Without one, the run must succeed.'],
  ['visits', 'Goes through', 'Nodes, tools or branches, such as: draft, check.true'],
  ['avoids', 'Never goes through', 'Written the same way.'],
  ['maxCostUsd', 'Costs at most', 'In dollars.', 'number'],
  ['maxSeconds', 'Takes at most', 'In seconds.', 'number'],
];

function textOf(name: keyof Expectations, value: unknown): string {
  if (Array.isArray(value)) return value.join(name === 'contains' ? '\n' : ', ');
  return name === 'schema' ? jsonText(value) : String(value ?? '');
}

export function CaseEditor({ workflowId, initial, steps = [], onSaved, onClose }: CaseEditorProps) {
  const { id, name, input = {}, expect = {}, approvals = [], mocks = [] } = initial;
  const { mutate, error, isPending } = useAction(
    async (form: FormData) => {
      const body = caseFrom(form, initial);
      await (id ? api.put(`/test-cases/${id}`, body) : api.post(casesPath(workflowId), body));
      onSaved?.();
    },
    { refresh: afterEditing(workflowId), inlineError: true, onSuccess: onClose },
  );
  return (
    <Dialog open guarded wide onOpenChange={onClose} title={id ? 'Edit the test case' : 'Add a test case'}>
      <form
        className="grid grid-cols-1 gap-5"
        onSubmit={(event) => {
          event.preventDefault();
          mutate(new FormData(event.currentTarget));
        }}
      >
        <Field label="Name" error={fieldError(error, 'name')}>
          <Input name="name" required maxLength={200} defaultValue={name} autoComplete="off" />
        </Field>
        <Field label="Input" help="JSON, as a caller would send it." error={fieldError(error, 'input')}>
          <Textarea name="input" required defaultValue={jsonText(input)} className="max-h-48! font-mono" />
        </Field>
        <fieldset className="grid min-w-0 grid-cols-1 gap-3 sm:grid-cols-2">
          <legend className="mb-2 font-semibold">What the answer and the run must meet</legend>
          {ASSERTIONS.map(([member, label, help, kind]) => {
            const control = { name: `expect.${member}`, defaultValue: textOf(member, expect[member]) };
            return (
              <Field key={member} label={label} help={help} error={fieldError(error, control.name)}>
                {kind === 'long' ? (
                  <Textarea {...control} className="max-h-40!" />
                ) : (
                  <Input {...control} autoComplete="off" {...(kind && { type: 'number', min: 0, step: 'any' })} />
                )}
              </Field>
            );
          })}
        </fieldset>
        <ScriptRows
          name="approvals"
          title="Approvals"
          noun="decision"
          help="Nobody is asked in a test, and a question with no decision here fails its step. * stands for any."
          choices={{
            approve: ['Approve', 'Values, if any: {"note": "Fine"}'],
            reject: ['Reject', 'Values, if any'],
            timeout: ['Time out', 'Values, if any'],
          }}
          initial={approvals.map(({ step, decision, values }) => ({ step, choice: decision, value: values }))}
          steps={['*', ...steps]}
          error={error}
        />
        <ScriptRows
          name="mocks"
          title="Mocks"
          noun="mock"
          help="No write is ever sent. One with no mock gives empty fields. Reads and model calls are real, unless mocked."
          choices={{
            output: ['Gives', '{"status": 200, "body": {"id": 7}}'],
            error: ['Fails with', '{"code": "HTTP_ERROR", "message": "The service is down."}'],
          }}
          initial={mocks.map(({ output, error: failure, ...row }) =>
            failure ? { ...row, choice: 'error', value: failure } : { ...row, value: output },
          )}
          steps={steps}
          error={error}
        />
        <div className="sticky -bottom-4 -m-5 mt-0 grid gap-3 rounded-b-[inherit] border-t bg-surface px-5 py-3">
          {error && <Notice>{error.message}</Notice>}
          <SubmitOrCancel onCancel={onClose} busy={isPending}>
            Save the case
          </SubmitOrCancel>
        </div>
      </form>
    </Dialog>
  );
}
