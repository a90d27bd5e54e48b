import type { Right } from '@/lib/rights';
import { useMe } from './use-me';

/** Whether the member has this right. It only shapes the page: the server decides. */
export const useCan = (right: Right): boolean => useMe()?.rights.includes(right) ?? false;
