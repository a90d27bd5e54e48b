import type { MeView } from '@/lib/services/accounts/schema';
import { useApi } from '../api/queries';

/** Who is signed in. A page that opens straight after the shell has asked does not ask again. */
export const useMe = () => useApi<MeView>('/me', { staleTime: 2000 }).data;
