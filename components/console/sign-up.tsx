'use client';

import type { InstanceView } from '@/lib/services/accounts/schema';
import type { OfferView } from '@/lib/services/operator/schema';
import { api } from '../api/client';
import { useAction, useApi, useApiList } from '../api/queries';
import { Field } from '../ui/field';
import { FormSection } from '../ui/form-section';
import { Switch } from '../ui/input';
import { ErrorState, Notice, Skeleton } from '../ui/states';
import { toast } from '../ui/toast';

export function SignUpPolicy() {
  const { data, error, refetch } = useApi<InstanceView>('/instance');
  const forAll = useApiList<OfferView>('/console/models').data?.filter(({ audience }) => audience === 'all') ?? [];
  const change = useAction((signUpOpen: boolean) => api.put<InstanceView>('/instance', { signUpOpen }), {
    refresh: ['/instance'],
    onSuccess: ({ signUpOpen }) => toast.success(signUpOpen ? 'Sign-up is open.' : 'Sign-up is closed.'),
  });
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton rows={1} />;
  return (
    <div className="@container -mt-4 max-w-4xl divide-y">
      <FormSection title="New accounts" about="Someone who is invited to a workspace can always join it.">
        <Field
          inline
          label="Open sign-up"
          help={`Anyone who can reach ${location.origin}/sign-up can create an account, with a separate workspace.`}
        >
          <Switch checked={data.signUpOpen} onCheckedChange={(open) => change.mutate(open)} />
        </Field>
        {forAll.length > 0 && (
          <Notice tone="warning">
            Whoever signs up can spend on your keys. These models are offered to every workspace:{' '}
            {forAll.map(({ name }) => name).join(', ')}.
          </Notice>
        )}
      </FormSection>
      <FormSection title="Single sign-on" about="The MILLRACE_OIDC settings name the provider.">
        <p>
          {data.singleSignOn
            ? `People can sign in with ${data.singleSignOn}. A newcomer needs an invitation unless sign-up is open.`
            : 'No provider is set.'}
        </p>
      </FormSection>
    </div>
  );
}
