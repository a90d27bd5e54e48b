import type { ComponentProps } from 'react';
import type { ListedPlan } from '@/lib/services/plans/schema';
import { useApiList } from '../api/queries';
import { Select } from '../ui/input';

export const usePlans = () => useApiList<ListedPlan>('/console/plans');

export function PlanSelect(props: ComponentProps<'select'>) {
  const { data } = usePlans();
  // It is made anew once the plans have come, so that a default value finds its option.
  return (
    <Select key={data?.length} disabled={!data} {...props}>
      <option value="">No plan</option>
      {data?.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  );
}
