import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { toast } from '../ui/toast';
import { type ApiError, api, type Search } from './client';

declare module '@tanstack/react-query' {
  interface Register {
    defaultError: ApiError;
  }
}

interface ReadOptions {
  search?: Search;
  enabled?: boolean;
  refetchInterval?: number | false;
  staleTime?: number;
}

interface ListOptions extends ReadOptions {
  /** The parameter that takes the `next` of the previous page. */
  cursor?: 'before' | 'after';
}

// One key part per segment, so that refreshing `/runs` also refreshes everything below it.
const segments = (path: string) => path.split('/').slice(1);

export function useApi<T>(path: string, { search, ...options }: ReadOptions = {}) {
  return useQuery({
    ...options,
    queryKey: [...segments(path), { search }],
    queryFn: ({ signal }) => api.get<T>(path, { search, signal }),
  });
}

/** A list, with `data` the items of all pages loaded so far. */
export function useApiList<T>(path: string, { search, cursor = 'before', ...options }: ListOptions = {}) {
  return useInfiniteQuery({
    ...options,
    queryKey: [...segments(path), { search, paged: true }],
    initialPageParam: undefined as string | undefined,
    queryFn: ({ signal, pageParam }) =>
      api.get<{ items: T[]; next?: string | null }>(path, { search: { ...search, [cursor]: pageParam }, signal }),
    getNextPageParam: (page) => page.next,
    select: (data) => data.pages.flatMap((page) => page.items),
  });
}

export type ListQuery<T> = ReturnType<typeof useApiList<T>>;

/** Reads again whatever is shown from these paths, or from below them. */
export function useRefresh() {
  const client = useQueryClient();
  return (...paths: string[]) =>
    Promise.all(paths.map((path) => client.invalidateQueries({ queryKey: segments(path) })));
}

interface ActionOptions<Result> {
  /** Read again afterwards, even after a failure, which often means that the screen was out of date. */
  refresh?: string[];
  onSuccess?: (result: Result) => void;
  /** The caller shows `error` itself. Otherwise a failure becomes a toast. */
  inlineError?: boolean;
}

export function useAction<Result, Input = void>(
  perform: (input: Input) => Promise<Result>,
  { refresh: paths = [], onSuccess, inlineError }: ActionOptions<Result> = {},
) {
  const refresh = useRefresh();
  return useMutation({
    mutationFn: perform,
    onSuccess,
    onError: inlineError ? undefined : (error) => toast.error(error.message),
    onSettled: () => void refresh(...paths),
  });
}
