import type { Right } from '@/lib/rights';
import type { MeView } from '@/lib/services/accounts/schema';
import { useApi } from '../api/queries';

/** Whether the member has this right. It only shapes the page: the server decides. */
export const useCan = (right: Right): boolean => useApi<MeView>('/me').data?.rights.includes(right) ?? false;
