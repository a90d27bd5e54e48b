import { Field } from '@/components/ui/field';
import { Switch, Textarea } from '@/components/ui/input';
import { type WorkflowFile, workflowFile } from '@/lib/graph/workflow';
import { useEdit, useStudio } from '../state/context';
import { CheckedInput, CheckedNumber } from './checked-input';

const { shape } = workflowFile;

function useFile() {
  const edit = useEdit();
  const change = (part: Partial<WorkflowFile>) => edit((file) => ({ ...file, ...part }), `${Object.keys(part)}`);
  return [useStudio((state) => state.file), change] as const;
}

export function IdentityFields() {
  const [{ name, description, activeAsTool }, change] = useFile();
  return (
    <>
      <CheckedInput
        label="Name"
        maxLength={200}
        value={name}
        fault={(text) => (text.trim() ? undefined : 'A workflow needs a name.')}
        onChange={(text) => change({ name: text })}
      />
      <Field label="Description">
        <Textarea
          maxLength={4000}
          value={description}
          onChange={({ target }) => change({ description: target.value })}
        />
      </Field>

      <Field
        inline
        label="Active as a tool"
        help={`Once it is published${description.trim() ? '' : ' with a description'}, agents that take all active workflows can call it.`}
      >
        <Switch
          checked={activeAsTool !== false}
          onCheckedChange={(on) => change({ activeAsTool: on ? undefined : false })}
        />
      </Field>
    </>
  );
}

export function BudgetFields() {
  const [{ budgetUsd, budgetTokens }, change] = useFile();
  return (
    <div className="grid grid-cols-2 gap-3">
      <CheckedNumber
        label="US dollars"
        placeholder="No limit"
        value={budgetUsd}
        accepts={(value) => shape.budgetUsd.safeParse(value).success}
        wanted="Give an amount above 0."
        onChange={(value) => change({ budgetUsd: value })}
      />
      <CheckedNumber
        label="Tokens"
        placeholder="No limit"
        value={budgetTokens}
        accepts={(value) => shape.budgetTokens.safeParse(value).success}
        wanted="Give a whole number above 0."
        onChange={(value) => change({ budgetTokens: value })}
      />
      <p className="col-span-2 text-faint text-xs">A model call that would pass either limit is never made.</p>
    </div>
  );
}
