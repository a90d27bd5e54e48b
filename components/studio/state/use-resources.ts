import { useApi } from '@/components/api/queries';
import type { StoreView } from '@/lib/services/knowledge/schema';
import type { VariableView } from '@/lib/services/variables/schema';
import type { CredentialView } from '@/lib/services/vault/schema';
import type { WorkflowSummary } from '@/lib/services/workflows/schema';

// Many fields read these lists. Each one that appears should not ask the server again.
const SHARED = { staleTime: 5000 };

export const useCredentials = () => useApi<{ items: CredentialView[] }>('/credentials', SHARED).data?.items;
export const useMembers = () => useApi<{ items: { email: string }[] }>('/members', SHARED).data?.items;
export const useStores = () => useApi<{ items: StoreView[] }>('/stores', SHARED).data?.items;
export const usePrograms = () => useApi<{ items: { name: string }[] }>('/programs', SHARED).data?.items;
export const useVariables = () => useApi<{ items: VariableView[] }>('/variables', SHARED).data?.items;
export const useWorkflows = () => useApi<{ items: WorkflowSummary[] }>('/workflows', SHARED).data?.items;
