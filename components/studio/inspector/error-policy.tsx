import { Field } from '@/components/ui/field';
import { Select } from '@/components/ui/input';
import { setErrorPolicy } from '@/lib/graph/editing/nodes';
import type { ErrorPolicy, WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { useEdit } from '../state/context';
import { JsonEditor } from './editors/value';
import { Section } from './section';

const RETRIES = ['Do not retry', 'Retry once', 'Retry twice', 'Retry 3 times'];

const OUTCOMES: Record<NonNullable<ErrorPolicy['then']>, string> = {
  fail: 'Fail the run',
  'stand-in': 'Go on with a stand-in',
  route: 'Leave by the error port',
};

export function ErrorPolicySection({ node }: { node: WorkflowNode }) {
  const edit = useEdit();
  const { retries = 0, then = 'fail', standIn } = node.onError ?? {};
  const main = catalogue.get(node.type)?.main;
  const change = (part: ErrorPolicy) =>
    edit((file) => setErrorPolicy(file, node.id, { ...node.onError, ...part }), `${node.id} ${Object.keys(part)}`);
  const summary = retries > 0 ? `${RETRIES[retries]}, then ${OUTCOMES[then].toLowerCase()}` : OUTCOMES[then];
  return (
    <Section title="If this step fails" summary={summary}>
      <Field label="First" help="Only errors that can heal are retried. A write that got no answer is not.">
        <Select value={retries} onChange={({ target }) => change({ retries: Number(target.value) })}>
          {RETRIES.map((label, count) => (
            <option key={label} value={count}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Then" help={then === 'route' && 'The next node reads $json.error.code and $json.error.message.'}>
        <Select
          value={then}
          onChange={({ target }) =>
            change({ then: target.value as ErrorPolicy['then'], standIn: standIn ?? (main ? { [main]: '' } : {}) })
          }
        >
          {Object.entries(OUTCOMES).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {then === 'stand-in' && (
        <Field label="Stand-in" help="Later steps get this as the step's output.">
          <JsonEditor
            field={{ label: 'Stand-in', literal: true }}
            value={standIn}
            onChange={(next) => change({ standIn: next })}
          />
        </Field>
      )}
    </Section>
  );
}
