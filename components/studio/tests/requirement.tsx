import { useCan } from '@/components/accounts/use-can';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/queries';
import { Badge } from '@/components/ui/badge';
import { Select } from '@/components/ui/input';
import type { TestSetView } from '@/lib/services/test-sets/schema';
import { useSession } from '../state/context';
import { setPath } from './paths';

const RATES = [100, 99, 95, 90, 85, 80, 75, 70, 60, 50];

/** The pass rate that publishing needs, and whether the draft has it. */
export function Requirement({ set: { requiredPassRate, obstacle, trial } }: { set: TestSetView }) {
  const path = setPath(useSession().workflowId);
  const save = useAction((rate: number | null) => api.put(path, { requiredPassRate: rate }), { refresh: [path] });
  const rates = [...new Set([...RATES, requiredPassRate ?? 100])].sort((a, b) => b - a);
  return (
    <div className="flex flex-wrap items-center gap-2 border-t px-4 py-2">
      <label htmlFor="required-pass-rate" className="text-muted">
        Publishing needs
      </label>
      <Select
        id="required-pass-rate"
        disabled={!useCan('publish')}
        value={requiredPassRate ?? ''}
        onChange={({ target }) => save.mutate(Number(target.value) || null)}
      >
        <option value="">no tests</option>
        {rates.map((rate) => (
          <option key={rate} value={rate}>
            {rate}% of cases to pass
          </option>
        ))}
      </Select>
      {requiredPassRate !== null && (
        <Badge tone={obstacle ? 'warning' : 'success'}>
          {!obstacle ? 'This draft meets it' : trial ? 'This draft falls short' : 'Not run on this draft'}
        </Badge>
      )}
    </div>
  );
}
