import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Switch } from '@/components/ui/input';
import { edgeKey, FIRST_RETRY, updateEdge } from '@/lib/graph/editing/edges';
import { type WorkflowEdge, workflowFile } from '@/lib/graph/workflow';
import { LIMITS } from '@/lib/limits';
import { useCommands } from '../commands/use-commands';
import { describeEdge } from '../node-text';
import { useEdit } from '../state/context';
import { CheckedNumber } from './checked-input';

const retrySchema = workflowFile.shape.edges.unwrap().element.shape.retry;

export function EdgePanel({ edge }: { edge: WorkflowEdge }) {
  const edit = useEdit();
  const { add, remove } = useCommands();
  const key = edgeKey(edge);
  const setRetry = (retry: WorkflowEdge['retry']) => edit((file) => updateEdge(file, key, { retry }), key);
  return (
    <div data-form className="grid grid-cols-1 gap-4 overflow-y-auto p-4">
      <header>
        <h2 className="font-semibold">{edge.retry ? 'Retry edge' : 'Edge'}</h2>
        <p className="wrap-anywhere mt-1 text-muted">{describeEdge(edge)}</p>
      </header>
      {edge.retry && (
        <CheckedNumber
          label="Most passes"
          help="The nodes between its ends run at most this many times in all, and pay for their model calls each time."
          value={edge.retry.maxPasses}
          accepts={(maxPasses) => retrySchema.safeParse({ maxPasses }).success}
          wanted={`Give a whole number from 2 to ${LIMITS.retryPasses}.`}
          onChange={(maxPasses) => maxPasses && setRetry({ maxPasses })}
        />
      )}
      {!edge.slot && (
        <Field inline label="Leads back to try again" help="An edge to an earlier node must be a retry.">
          <Switch checked={edge.retry !== undefined} onCheckedChange={(on) => setRetry(on ? FIRST_RETRY : undefined)} />
        </Field>
      )}
      <div className="flex gap-2">
        {!edge.slot && (
          <Button icon={add.icon} onClick={add.run}>
            Insert a node
          </Button>
        )}
        <Button icon={remove.icon} onClick={remove.run}>
          Delete
        </Button>
      </div>
    </div>
  );
}
