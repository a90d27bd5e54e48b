import type { CapView } from '@/lib/services/caps/schema';
import type { OfferView } from '@/lib/services/operator/schema';
import { api } from '../api/client';
import { useAction, useApi, useApiList } from '../api/queries';
import { formatCost } from '../format';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { Form, fieldError } from '../ui/form';
import { Input, Switch } from '../ui/input';
import { Skeleton } from '../ui/states';
import { toast } from '../ui/toast';
import { useGranting, type WorkspaceProps } from './grants';

function Cap({ path }: { path: string }) {
  const { data: cap } = useApi<CapView>(path);
  const save = useAction(
    ({ usd }: { usd: string }) => api.put(path, { usd: usd ? Number(usd) : null, tokens: cap?.tokens }),
    {
      refresh: [path],
      inlineError: true,
      onSuccess: () => toast.success('The cap is saved.'),
    },
  );
  if (!cap) return <Skeleton rows={1} />;
  return (
    <Form names={['usd']} error={save.error} onSubmit={save.mutate}>
      <Field
        label="Monthly cap, in dollars"
        help={`${formatCost(cap.used.usd)} is used this month.${cap.reached ? ' The cap is reached.' : ''}`}
        error={fieldError(save.error, 'usd')}
      >
        <div className="flex gap-2">
          <Input name="usd" type="number" min={0} step="any" placeholder="No limit" defaultValue={cap.usd ?? ''} />
          <Button type="submit" busy={save.isPending}>
            Save cap
          </Button>
        </div>
      </Field>
    </Form>
  );
}

export function OfferedToWorkspace({ workspace: { id, grants } }: WorkspaceProps) {
  const offers = useApiList<OfferView>('/console/models').data ?? [];
  const choose = useGranting(id, ({ models }, [name, isOn]: [string, boolean]) => ({
    models: [...models.filter((other) => other !== name), ...(isOn ? [name] : [])],
  }));
  return (
    <>
      {offers.map(({ name, audience, description }) => (
        <Field inline key={name} label={name} help={audience === 'all' ? 'Offered to every workspace.' : description}>
          <Switch
            disabled={audience === 'all'}
            checked={audience === 'all' || grants.models.includes(name)}
            onCheckedChange={(isOn) => choose.mutate([name, isOn])}
          />
        </Field>
      ))}
      <Cap path={`/console/workspaces/${id}/cap`} />
    </>
  );
}
