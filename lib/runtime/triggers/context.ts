import type { Platform } from '@/lib/platform';
import type { Services } from '@/lib/services';
import type { Admission } from './admission';

/** What the triggers that Millrace itself fires have to work with. */
export interface Context {
  platform: Platform;
  services: Services;
  admission: Admission;
  /** Aborts when the server stops. */
  signal: AbortSignal;
}
