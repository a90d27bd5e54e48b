import { Kbd } from '@/components/ui/kbd';
import { describeKeys } from '../commands/keys';
import { useCommands } from '../commands/use-commands';
import { Section } from './section';
import { BudgetFields, IdentityFields } from './workflow-fields';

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
  return (
    <div data-form className="overflow-y-auto">
      <div className="grid grid-cols-1 gap-4 p-4">
        <h2 className="font-semibold">Workflow</h2>
        <IdentityFields />
      </div>
      <Section open title="Budget for each run">
        <BudgetFields />
      </Section>
      <Section open title="Shortcuts">
        <Shortcuts />
      </Section>
    </div>
  );
}
