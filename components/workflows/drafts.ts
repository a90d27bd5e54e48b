import type { WorkflowFile } from '@/lib/graph/workflow';
import type { DefaultModelView } from '@/lib/services/models/schema';
import type { SavedDraft } from '@/lib/services/workflows/schema';
import { api } from '../api/client';
import { DEFAULT_MODEL } from '../models/default-model';

export const BLANK: WorkflowFile = {
  format: 1,
  name: 'Untitled workflow',
  description: '',
  nodes: [{ id: 'begin', type: 'start', config: {} }],
  edges: [],
};

const create = (file: WorkflowFile, folder?: string) =>
  api.post<SavedDraft>('/workflows', file, { search: { folder } });

export const createWorkflow = (folder?: string) => create(BLANK, folder);

export async function createAgent(folder?: string): Promise<SavedDraft> {
  const [{ newAgentFile }, { model }] = await Promise.all([
    import('@/lib/graph/editing/agent'),
    api.get<DefaultModelView>(DEFAULT_MODEL),
  ]);
  return create(newAgentFile('Untitled agent', model), folder);
}
