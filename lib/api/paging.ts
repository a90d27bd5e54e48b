import { z } from 'zod';

export const paging = (usualLimit: number) => ({
  before: z.string().optional().describe('The `next` of the previous page.'),
  limit: z.coerce.number().int().min(1).max(500).default(usualLimit),
});

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next: z.string().nullable() });
