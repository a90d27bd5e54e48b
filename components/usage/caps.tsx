'use client';

import { Plus } from 'lucide-react';
import { useState } from 'react';
import type { CapView } from '@/lib/services/caps/schema';
import { useCan } from '../accounts/use-can';
import { useApiList } from '../api/queries';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Field } from '../ui/field';
import { Select } from '../ui/input';
import { Listing } from '../ui/listing';
import { CapCard } from './cap-card';
import { CapForm } from './cap-form';

function Choices({ label, path, taken }: { label: string; path: string; taken: CapView[] }) {
  const all = useApiList<{ id: string; name: string }>(path).data ?? [];
  const free = all.filter(({ id }) => !taken.some(({ scope }) => scope === id));
  if (free.length === 0) return null;
  return (
    <optgroup label={label}>
      {free.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </optgroup>
  );
}

function NewCap({ taken, onDone }: { taken: CapView[]; onDone(): void }) {
  const [scope, setScope] = useState('');
  return (
    <CapForm scope={scope} onDone={onDone}>
      <Field label="Workflow or API key">
        <Select required value={scope} onChange={({ target }) => setScope(target.value)}>
          <option value="">Choose one</option>
          <Choices label="Workflows" path="/workflows" taken={taken} />
          <Choices label="API keys" path="/keys" taken={taken} />
        </Select>
      </Field>
    </CapForm>
  );
}

export function Caps() {
  const query = useApiList<CapView>('/caps', { refetchInterval: 10_000 });
  const [isAdding, setAdding] = useState(false);
  const canChange = useCan('manage');
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="flex-1 basis-80 text-muted">
          A run stops before a call that could pass a cap, and can go on once it is raised. Owners and admins are told
          at 80% and at 100%.
        </p>
        {canChange && (
          <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
            Add a cap
          </Button>
        )}
      </div>
      <Listing query={query} empty={null}>
        {(caps) => caps.map((cap) => <CapCard key={cap.scope} cap={cap} />)}
      </Listing>
      <Dialog open={isAdding} onOpenChange={setAdding} title="Add a monthly cap">
        <NewCap taken={query.data ?? []} onDone={() => setAdding(false)} />
      </Dialog>
    </>
  );
}
