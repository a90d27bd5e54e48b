import type { Trigger } from '@/lib/services/runs/schema';

export const TRIGGER_NAMES: Record<Trigger, string> = { api: 'API', test: 'Test', ingestion: 'Ingestion' };
