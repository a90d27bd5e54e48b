'use client';

import { Pencil, Plus, Tags } from 'lucide-react';
import { useState } from 'react';
import type { ListedPlan } from '@/lib/services/plans/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { formatCount } from '../format';
import { RemoveButton } from '../settings/remove-button';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Field } from '../ui/field';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { type Column, Table } from '../ui/table';
import { PlanForm } from './plan-form';
import { PlanSelect, usePlans } from './plan-select';
import { Section } from './section';
import { termsOf } from './words';

function DefaultPlan({ plans }: { plans: ListedPlan[] }) {
  const choose = useAction((id: string) => api.put('/console/default-plan', { planId: id || null }), {
    refresh: ['/console/plans'],
  });
  return (
    <Field
      label="New workspaces start on"
      help="Put an existing workspace on a plan under Statements."
      className="max-w-sm"
    >
      <PlanSelect
        value={plans.find(({ isDefault }) => isDefault)?.id ?? ''}
        onChange={({ target }) => choose.mutate(target.value)}
      />
    </Field>
  );
}

const TERMS = ['Base fee', 'Runs', 'Offered models'].map(
  (title): Column<ListedPlan> => ({
    title,
    secondary: true,
    cell(plan) {
      const term = termsOf(plan).find(({ name }) => name === title);
      return (
        <>
          {term?.value}
          <span className="block text-faint text-xs">{term?.note}</span>
        </>
      );
    },
  }),
);

export function Plans() {
  const [editing, setEditing] = useState<{ plan?: ListedPlan }>();
  const columns: Column<ListedPlan>[] = [
    {
      title: 'Plan',
      kind: 'main',
      cell: ({ name, isDefault }) => (
        <p className="truncate font-medium">
          {name} {isDefault && <Badge tone="accent">Default</Badge>}
        </p>
      ),
    },
    ...TERMS,
    { title: 'Workspaces', kind: 'number', cell: ({ workspaces }) => formatCount(workspaces) },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (plan) => (
        <>
          <IconButton icon={Pencil} label={`Edit ${plan.name}`} onClick={() => setEditing({ plan })} />
          <RemoveButton
            list="/console/plans"
            id={plan.id}
            name={plan.name}
            verb="Delete"
            consequence="Past statements keep its prices. A plan that is in use cannot be deleted."
          />
        </>
      ),
    },
  ];
  const empty = (
    <EmptyState icon={Tags} title="No plans yet">
      Without a plan, a workspace pays nothing for runs, and list price for the models that you offer.
    </EmptyState>
  );
  return (
    <Section
      title="Plans"
      about="What you charge workspaces. A change never reprices the past."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
          New plan
        </Button>
      }
    >
      <Listing query={usePlans()} empty={empty}>
        {(plans) => (
          <>
            <Table label="Plans" columns={columns} rows={plans} rowKey={({ id }) => id} />
            <DefaultPlan plans={plans} />
          </>
        )}
      </Listing>
      {editing && <PlanForm plan={editing.plan} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}
