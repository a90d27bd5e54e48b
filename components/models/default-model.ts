import type { DefaultModelView } from '@/lib/services/models/schema';
import { useApi } from '../api/queries';

export const DEFAULT_MODEL = '/workspace/default-model';

/** The config of an AI Model node. Null if the workspace has none, and undefined until that is known. */
export const useDefaultModel = () => useApi<DefaultModelView>(DEFAULT_MODEL, { staleTime: 5000 }).data?.model;
