import { useStore } from 'zustand';
import { useApi } from '@/components/api/queries';
import type { VersionSummary, VersionView } from '@/lib/services/versions/schema';
import { useSession } from '../state/context';

/** Newest first, with the one that callers get. */
export function useVersions() {
  const { workflowId, autosave } = useSession();
  const query = useApi<{ items: VersionSummary[] }>(`/workflows/${workflowId}/versions`);
  const liveNumber = useStore(autosave.remote, ({ publishedVersion }) => publishedVersion);
  const versions = query.data?.items;
  return { query, versions, live: versions?.find(({ number }) => number === liveNumber) };
}

/** A version's file never changes, so it is read once. */
export const useVersion = (id: string | undefined) =>
  useApi<VersionView>(`/versions/${id}`, { enabled: id !== undefined, staleTime: Number.POSITIVE_INFINITY });

/** What publishing and rolling back change elsewhere: the lists say which workflows use a variable or a credential. */
export const AFTER_PUBLISHING = ['/workflows', '/credentials', '/variables'];
