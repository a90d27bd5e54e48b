import { useState } from 'react';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { fieldError } from '../ui/form';
import { FormDialog } from '../ui/form-dialog';
import { Textarea } from '../ui/input';
import { Deed } from '../workspace-data/workspace-data';
import type { WorkspaceProps } from './grants';

const EFFECT = 'It starts no runs and reaches nothing outside. Its members can still sign in, read and export.';

export function Suspension({ workspace: { id, name, suspension } }: WorkspaceProps) {
  const [asking, setAsking] = useState(false);
  const path = `/console/workspaces/${id}/suspension`;
  const refresh = ['/console/workspaces', '/alerts'];
  const onClose = () => setAsking(false);
  const suspend = useAction((body: { reason: string }) => api.put(path, body), {
    refresh,
    inlineError: true,
    onSuccess: onClose,
  });
  const lift = useAction(() => api.delete(path), { refresh });
  return (
    <Deed title={suspension === null ? 'Suspend' : 'It is suspended'} about={suspension || EFFECT}>
      <Button busy={lift.isPending} onClick={() => (suspension === null ? setAsking(true) : lift.mutate())}>
        {suspension === null ? 'Suspend…' : 'End the suspension'}
      </Button>
      {asking && (
        <FormDialog
          title={`Suspend “${name}”?`}
          description={EFFECT}
          names={['reason']}
          action={suspend}
          submit="Suspend"
          onClose={onClose}
        >
          <Field label="Reason" help="Its members read this." error={fieldError(suspend.error, 'reason')}>
            <Textarea name="reason" maxLength={500} />
          </Field>
        </FormDialog>
      )}
    </Deed>
  );
}
