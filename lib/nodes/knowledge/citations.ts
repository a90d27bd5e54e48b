import { z } from 'zod';
import { fieldOf } from '@/lib/json';
import { match } from './shapes';

export const citation = match.pick({ id: true, store: true, source: true, page: true }).extend({ passage: z.string() });

/** The passages that an agent's tools showed it, each once, in the order that it met them. */
export function citationsIn(results: unknown[]): z.output<typeof citation>[] {
  const shown = results
    .flatMap((result) => fieldOf(result, 'matches') ?? result)
    .filter((entry) => fieldOf(entry, 'store') !== undefined)
    .flatMap((entry) => match.safeParse(entry).data ?? []);
  const cited = shown.map(({ id, store, source, page, text }) => ({ id, store, source, page, passage: text }));
  return [...new Map(cited.map((entry) => [entry.id, entry])).values()];
}
