import { useQuery } from '@tanstack/react-query';
import { isTemplate } from '@/lib/expression';
import { fieldOf, type JsonObject } from '@/lib/json';
import type { PriceView } from '@/lib/services/lookups/schema';
import { api } from '../api/client';
import { formatCost } from '../format';
import { useSettled } from '../use-settled';
import { OFFERED } from './providers';

export function describePrice(input: number, output: number): string {
  return input + output === 0 ? 'Free' : `${formatCost(input)} in, ${formatCost(output)} out, per million tokens`;
}

/** The price that a run would pay: the config's own, or else the table's. */
export function Price({ config: { provider, baseUrl, model, price } }: { config: JsonObject }) {
  const [input, output] = [fieldOf(price, 'inputUsdPerMillion'), fieldOf(price, 'outputUsdPerMillion')];
  const isOwn = provider !== OFFERED && typeof input === 'number' && typeof output === 'number';
  const asked = { provider, baseUrl, model };
  const settled = useSettled(JSON.stringify(asked));
  const listed = useQuery({
    queryKey: ['models', 'price', asked],
    queryFn: ({ signal }) => api.post<PriceView>('/models/price', { model: asked }, { signal }),
    enabled: !isOwn && settled === JSON.stringify(asked) && Boolean(model) && !isTemplate(`${model}`),
    staleTime: 60_000,
  }).data?.price;
  return (
    <p className="min-h-4 text-muted text-xs tabular-nums">
      {isOwn && `${describePrice(input, output)} (your price)`}
      {!isOwn && listed && describePrice(listed.inputUsdPerMillion, listed.outputUsdPerMillion)}
      {!isOwn && listed === null && 'No price by the token is known. A dollar budget needs one.'}
    </p>
  );
}
