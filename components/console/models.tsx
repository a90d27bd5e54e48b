'use client';

import { Cpu, Pencil, Plus } from 'lucide-react';
import { useState } from 'react';
import type { OfferView } from '@/lib/services/operator/schema';
import { useApiList } from '../api/queries';
import { Section } from '../billing/section';
import { formatCost } from '../format';
import { PROVIDERS } from '../models/providers';
import { RemoveButton } from '../settings/remove-button';
import { Button, IconButton } from '../ui/button';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { type Column, Table } from '../ui/table';
import { AUDIENCES, KINDS, OfferForm } from './offer-form';

const COLUMNS: Column<OfferView>[] = [
  {
    title: 'Name',
    kind: 'main',
    cell: ({ name, provider, model }) => (
      <>
        <p className="truncate font-medium">{name}</p>
        <p className="truncate text-muted text-xs">
          {PROVIDERS.find(({ value }) => value === provider)?.label} · {model}
        </p>
      </>
    ),
  },
  { title: 'Kind', secondary: true, cell: ({ kind }) => KINDS[kind] },
  { title: 'For', secondary: true, cell: ({ audience }) => AUDIENCES[audience] },
  {
    title: 'Per million tokens',
    kind: 'number',
    cell: ({ kind, price }) =>
      formatCost(price.inputUsdPerMillion) + (kind === 'chat' ? ` / ${formatCost(price.outputUsdPerMillion)}` : ''),
  },
];

export function Models() {
  const query = useApiList<OfferView>('/console/models');
  const [editing, setEditing] = useState<OfferView | 'new'>();
  const actions: Column<OfferView> = {
    title: 'Actions',
    kind: 'actions',
    cell: (offer) => (
      <>
        <IconButton icon={Pencil} label={`Edit ${offer.name}`} onClick={() => setEditing(offer)} />
        <RemoveButton
          list="/console/models"
          id={offer.name}
          name={offer.name}
          verb="Withdraw"
          consequence="Steps and stores that use it will fail until they are given another model."
        />
      </>
    ),
  };
  return (
    <Section
      title="Offered models"
      about="Workspaces use them on your keys and at your prices, and see neither key nor address."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setEditing('new')}>
          Offer a model
        </Button>
      }
    >
      <Listing
        query={query}
        empty={
          <EmptyState icon={Cpu} title="No models are offered">
            Offer one, and a new workspace can chat without a key of its own.
          </EmptyState>
        }
      >
        {(rows) => (
          <Table label="Offered models" columns={[...COLUMNS, actions]} rows={rows} rowKey={({ name }) => name} />
        )}
      </Listing>
      {editing && (
        <OfferForm
          offer={editing === 'new' ? undefined : editing}
          taken={query.data?.map(({ name }) => name) ?? []}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Section>
  );
}
