import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/input';
import { Kbd } from '@/components/ui/kbd';
import { type WorkflowFile, workflowFile } from '@/lib/graph/workflow';
import { describeKeys } from '../commands/keys';
import { useCommands } from '../commands/use-commands';
import { useEdit, useStudio } from '../state/context';
import { CheckedInput, CheckedNumber } from './checked-input';
import { Section } from './section';

const { shape } = workflowFile;

function Shortcuts() {
  const { add, connect, configure, tidy, test, menu } = useCommands();
  return (
    <dl className="grid grid-cols-[1fr_auto] items-center gap-2 text-muted">
      {[add, connect, configure, tidy, test, menu].map(({ label, keys }) => (
        <div key={label} className="contents">
          <dt>{label}</dt>
          <dd className="text-right">
            <Kbd>{describeKeys(keys)}</Kbd>
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function WorkflowPanel() {
  const { name, description, budgetUsd, budgetTokens } = useStudio((state) => state.file);
  const edit = useEdit();
  const change = (part: Partial<WorkflowFile>) => edit((file) => ({ ...file, ...part }), `${Object.keys(part)}`);
  return (
    <div data-form className="overflow-y-auto">
      <div className="grid grid-cols-1 gap-4 p-4">
        <h2 className="font-semibold">Workflow</h2>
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
      </div>
      <Section open title="Budget for each run">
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
      </Section>
      <Section open title="Shortcuts">
        <Shortcuts />
      </Section>
    </div>
  );
}
