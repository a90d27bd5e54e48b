import type { Answer } from '@/lib/engine/question';
import type { Writer } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';

/**
 * A message to a run. Only the holder of a run's lease writes its journal, so everyone else leaves one of these.
 * It stays until the commit that acts on it, and the driver keeps waking the run until then.
 */
export type Signal = { kind: 'cancel' } | { kind: 'resume' } | { kind: 'answer'; approvalId: string; answer: Answer };

export async function leaveSignal(tables: Writer, workspaceId: string, runId: string, signal: Signal): Promise<void> {
  await tables.signal.create({ data: { id: newId('sig'), workspaceId, runId, body: JSON.stringify(signal) } });
}

export function parseSignal(body: string): Signal {
  return JSON.parse(body);
}
