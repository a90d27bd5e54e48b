import type { Database } from '@/lib/platform/database';
import type { Recorder } from '../audit/record';
import type { ForgetKeys } from '../keys/holders';
import type { MailService } from '../mail';
import type { createAttempts } from './attempts';
import type { Tickets } from './tickets';

/** What the parts of the accounts service share. */
export interface Context extends Pick<Database, 'sql' | 'unscoped'> {
  attempts: ReturnType<typeof createAttempts>;
  tickets: Tickets;
  audit: Recorder;
  mail: MailService;
  forgetKeys: ForgetKeys;
  isSignUpOpen(): Promise<boolean>;
}
