import { useState } from 'react';
import { JsonForm } from '@/components/inputs/json-form';
import { Dialog, SubmitOrCancel } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Select } from '@/components/ui/input';
import type { WorkflowNode } from '@/lib/graph/workflow';
import { useSession } from '../state/context';
import { pinnablePorts, setPin } from './step-actions';

interface PinDialogProps {
  node: WorkflowNode;
  /** What to begin from. */
  pin: WorkflowNode['pin'];
  onClose: () => void;
}

export function PinDialog({ node, pin, onClose }: PinDialogProps) {
  const session = useSession();
  const ports = pinnablePorts(node);
  const [port, setPort] = useState(ports.find((name) => name === pin?.port) ?? ports[0]);
  function save(output: unknown) {
    setPin(session, node.id, { output, ...(ports.length > 1 && { port }) });
    onClose();
  }
  return (
    <Dialog
      open
      wide
      guarded
      onOpenChange={onClose}
      title={`Pinned output of “${node.id}”`}
      description="Test runs take this in place of running the step. Published runs ignore it."
    >
      <JsonForm label="Output as JSON" initial={pin?.output} onSubmit={save}>
        {ports.length > 1 && (
          <Field label="Leaves by">
            <Select value={port} onChange={({ target }) => setPort(target.value)}>
              {ports.map((name) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </Select>
          </Field>
        )}
        <SubmitOrCancel onCancel={onClose}>Pin</SubmitOrCancel>
      </JsonForm>
    </Dialog>
  );
}
