import type { WorkflowFile } from '@/lib/graph/workflow';
import type { SavedDraft, WorkflowView } from '@/lib/services/workflows/schema';
import { api } from '../api/client';

export const BLANK: WorkflowFile = {
  format: 1,
  name: 'Untitled workflow',
  description: '',
  nodes: [{ id: 'begin', type: 'start', config: {} }],
  edges: [],
};

export const createDraft = () => api.post<SavedDraft>('/workflows', BLANK);

export async function duplicateDraft(id: string): Promise<SavedDraft> {
  const { file } = await api.get<WorkflowView>(`/workflows/${id}`);
  // The suffix must fit within the 200 characters of a name.
  return api.post('/workflows', { ...file, name: `${file.name.slice(0, 190)} (copy)` });
}
