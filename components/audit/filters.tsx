import { useSearchParams } from 'next/navigation';
import type { AuditChoices, AuditFilter } from '@/lib/services/audit/schema';
import { useApi } from '../api/queries';
import { midnight } from '../runs/run-filters';
import { setSearchParams } from '../search-params';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { Input, Select } from '../ui/input';

export const NO_FILTERS = { actor: '', action: '', target: '', from: '', to: '' };

/** The filters in the address, as the API takes them. */
export function useAuditFilter(): AuditFilter {
  const params = useSearchParams();
  const text = (name: string) => params.get(name) || undefined;
  const period = { from: midnight(params.get('from'), 0), to: midnight(params.get('to'), 1) };
  return { actor: text('actor'), action: text('action'), target: text('target'), ...period };
}

export function AuditFilters({ path, targetName }: { path: string; targetName: string | null | undefined }) {
  const params = useSearchParams();
  const { actors = [], actions = [] } = useApi<AuditChoices>(`${path}/choices`).data ?? {};
  const bound = (name: keyof typeof NO_FILTERS) => ({
    value: params.get(name) ?? '',
    onChange: ({ target }: { target: { value: string } }) => setSearchParams({ [name]: target.value }),
  });
  return (
    <div className="grid grid-cols-2 items-end gap-2 sm:flex sm:flex-wrap">
      <Field label="Who" className="sm:w-52">
        <Select {...bound('actor')}>
          <option value="">Anyone</option>
          {actors.map((actor) => (
            <option key={actor}>{actor}</option>
          ))}
        </Select>
      </Field>
      <Field label="Action" className="sm:w-56">
        <Select {...bound('action')}>
          <option value="">Any action</option>
          {actions.map(({ action, summary }) => (
            <option key={action} value={action}>
              {summary}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="First day" className="sm:w-36">
        <Input type="date" {...bound('from')} />
      </Field>
      <Field label="Last day" className="sm:w-36">
        <Input type="date" {...bound('to')} />
      </Field>
      {params.has('target') && (
        <Badge tone="accent" className="mb-1.5 max-w-56 justify-self-start">
          <span className="truncate">Only {targetName ?? params.get('target')}</span>
        </Badge>
      )}
      {Object.keys(NO_FILTERS).some((name) => params.has(name)) && (
        <Button variant="ghost" onClick={() => setSearchParams(NO_FILTERS)}>
          Clear
        </Button>
      )}
    </div>
  );
}
