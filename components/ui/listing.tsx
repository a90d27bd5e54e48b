import type { ReactNode } from 'react';
import type { ListQuery } from '../api/queries';
import { Button } from './button';
import { ErrorState, Notice, Skeleton } from './states';

interface ListingProps<Item> {
  query: ListQuery<Item>;
  empty: ReactNode;
  /** The label of the button that loads the next page. */
  more?: string;
  children: (items: Item[]) => ReactNode;
}

/** A list in each of its states. Items that are already shown stay when a later request fails. */
export function Listing<Item>({ query, empty, more = 'Show older', children }: ListingProps<Item>) {
  const { data, error } = query;
  if (!data) return error ? <ErrorState error={error} onRetry={query.refetch} /> : <Skeleton />;
  return (
    <>
      {error && <Notice tone="warning">This list may be out of date. {error.message}</Notice>}
      {data.length > 0 ? children(data) : <div className="rounded-lg border border-dashed">{empty}</div>}
      {query.hasNextPage && (
        <Button className="justify-self-center" busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          {more}
        </Button>
      )}
    </>
  );
}
