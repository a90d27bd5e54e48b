import { api } from '@/components/api/client';
import { type Lookup, LookupInput } from '@/components/models/lookup-input';
import { Field as Labelled } from '@/components/ui/field';
import { asText } from '@/lib/json';
import type { StoreView } from '@/lib/services/knowledge/schema';
import { Items } from './collections';
import { type EditorProps, listOf, unlessEmpty } from './props';

const lookup: Lookup = {
  queryKey: ['stores', 'names'],
  queryFn: async ({ signal }) => (await api.get<{ items: StoreView[] }>('/stores', { signal })).items,
};

export function StoreEditor({ value, onChange }: EditorProps) {
  return (
    <LookupInput
      noun="stores"
      lookup={lookup}
      value={asText(value ?? '')}
      onChange={(name) => onChange(name || undefined)}
    />
  );
}

export function StoresEditor({ field, value, onChange }: EditorProps) {
  return (
    <Items<unknown>
      label={field.label}
      items={listOf(value)}
      blank=""
      onChange={(names) => onChange(unlessEmpty(names))}
    >
      {(name, change, label) => (
        <Labelled label={label} className="min-w-0 flex-1 [&>label]:sr-only">
          <LookupInput noun="stores" lookup={lookup} value={asText(name)} onChange={change} />
        </Labelled>
      )}
    </Items>
  );
}
