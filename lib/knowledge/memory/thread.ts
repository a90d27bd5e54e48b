import { MillraceError } from '@/lib/errors';
import { Thread } from '@/lib/platform/thread';
import type { Operations } from './protocol';

const YOUNG_GENERATION_MB = 12;
const STOPPED = 'The search index stopped unexpectedly, and will be built again. Try again.';

/** The thread in which indexes are built and searched. */
export class IndexThread extends Thread<Operations> {
  constructor() {
    const script = new URL('./index-worker.js', import.meta.url);
    super(script, YOUNG_GENERATION_MB, (cause) => new MillraceError('STORE_BUSY', STOPPED, { transient: true, cause }));
  }
}
