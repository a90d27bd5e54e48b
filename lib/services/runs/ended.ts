// Apart from the schemas, so that the command line can ask without loading them.
import type { RunStatus } from './schema';

export function hasEnded(status: RunStatus): boolean {
  return status === 'succeeded' || status === 'failed' || status === 'cancelled';
}
