export interface Page<Item> {
  items: Item[];
  /** What to pass as `before` for the next page. */
  next: string | null;
}

export interface PageRequest {
  before?: string | undefined;
  limit: number;
}

/** Prisma's arguments for one page, newest first, of rows whose ids sort by time. It asks for one row too many. */
export function newestFirst({ before, limit }: PageRequest) {
  return {
    where: before === undefined ? {} : { id: { lt: before } },
    order: { orderBy: { id: 'desc' as const }, take: limit + 1 },
  };
}

export function toPage<Item extends { id: string }>(rows: Item[], { limit }: PageRequest): Page<Item> {
  const items = rows.slice(0, limit);
  return { items, next: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
}

/** The items of one page after another. */
export async function* allPages<Item>(list: (page: PageRequest) => Promise<Page<Item>>, limit: number) {
  let before: string | undefined;
  do {
    const { items, next } = await list({ before, limit });
    yield items;
    before = next ?? undefined;
  } while (before);
}
