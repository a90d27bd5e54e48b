import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, apiUrl } from '../api/client';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Dialog, SubmitOrCancel } from '../ui/dialog';
import { Field } from '../ui/field';
import { Form } from '../ui/form';
import { Input, Switch } from '../ui/input';
import { toast } from '../ui/toast';

/** Something that can be done, with its button. */
export function Deed({ title, about, children }: { title: string; about: ReactNode; children: ReactNode }) {
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2">
      <div className="wrap-anywhere min-w-0 flex-1 basis-56">
        <p className="font-medium">{title}</p>
        <p className="text-muted text-xs leading-5">{about}</p>
      </div>
      {children}
    </div>
  );
}

interface WorkspaceDataProps {
  /** What the routes of its export and erasure are below. */
  path: string;
  name: string;
  byOperator?: boolean;
  onErased(): void;
}

function Erase({ path, name, byOperator, onErased, onClose }: WorkspaceDataProps & { onClose(): void }) {
  const [typed, setTyped] = useState('');
  const [leaveSubscription, setLeaveSubscription] = useState<boolean>();
  const erase = useAction(() => api.post(`${path}/erasure`, { name: typed, leaveSubscription }), {
    inlineError: true,
    onSuccess() {
      toast.success(`“${name}” is erased.`);
      onErased();
    },
  });
  const isHeldByStripe =
    /^(SUBSCRIPTION_LIVE|STRIPE_)/.test(erase.error?.code ?? '') || leaveSubscription !== undefined;
  return (
    <Dialog
      open
      guarded
      onOpenChange={onClose}
      title={`Erase “${name}”?`}
      description="Its runs stop, and its workflows, knowledge, files, credentials, conversations and usage are deleted. This cannot be undone, so export it first if you may need any of it."
    >
      <Form names={[]} error={erase.error} onSubmit={() => erase.mutate()}>
        <Field label="Type its name to confirm">
          <Input
            autoComplete="off"
            spellCheck={false}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </Field>
        {byOperator && isHeldByStripe && (
          <Field inline label="Erase it all the same" help="You then cancel its subscription in Stripe yourself.">
            <Switch checked={leaveSubscription ?? false} onCheckedChange={setLeaveSubscription} />
          </Field>
        )}
        <SubmitOrCancel
          onCancel={onClose}
          variant="danger"
          disabled={typed.trim() !== name}
          busy={erase.isPending || erase.isSuccess}
        >
          Erase for good
        </SubmitOrCancel>
      </Form>
    </Dialog>
  );
}

export function WorkspaceData(props: WorkspaceDataProps) {
  const [erasing, setErasing] = useState(false);
  return (
    <div className="grid grid-cols-1 gap-4">
      <Deed
        title="Export"
        about="One archive of its workflows, runs, knowledge, files and usage. Secrets are left out."
      >
        <Button asChild icon={Download}>
          <a href={apiUrl(`${props.path}/export`)} download>
            Export
          </a>
        </Button>
      </Deed>
      <Deed title="Erase" about="Deletes the workspace and all that is in it. Its members keep their accounts.">
        <Button variant="danger" onClick={() => setErasing(true)}>
          Erase…
        </Button>
      </Deed>
      {erasing && <Erase {...props} onClose={() => setErasing(false)} />}
    </div>
  );
}
