import type { Platform } from '@/lib/platform';
import type { Statement } from '@/lib/platform/database';
import { Sweeper } from '@/lib/platform/sweeper';
import type { Memory } from '../memory';
import { createInstanceSecrets } from '../operator/secrets';
import { createOutbox, type Mail } from './outbox';
import { deliver, type MailServer } from './smtp';

const SERVER = 'server';

/** The installation's own mail, sent through the operator's server. */
export function createMail(platform: Platform, memory: Memory) {
  const { settings, database, log } = platform;
  const outbox = createOutbox(platform);
  const stored = createInstanceSecrets<MailServer>(platform, memory, 'mail');
  const server = async () => settings.mail ?? (await stored.get(SERVER));
  // Never a request's Host header, with which a stranger could aim a reset link at a site of their own.
  let origin = settings.publicUrl ?? `http://localhost:${settings.port}`;

  let sending: Sweeper | undefined;

  async function sendSome(): Promise<boolean> {
    await outbox.sweep();
    const through = await server();
    return through !== undefined && outbox.sendSome((mail) => deliver(through, mail, origin));
  }

  return {
    isSetUp: async () => (await server()) !== undefined,

    /**
     * Resolves once the mail is stored, to whether it was: without a mail server it is dropped. `alongside` is committed
     * either way, in the same transaction, so a guarded statement there makes the mail happen once.
     */
    async send(mail: Mail | Mail[], alongside: Statement[] = []): Promise<boolean> {
      const queued = (await server()) ? [mail].flat().map(outbox.add) : [];
      if (alongside.length + queued.length > 0) await database.sql.transact([...alongside, ...queued]);
      if (queued.length > 0) void sending?.look();
      return queued.length > 0;
    },

    /** Links lead to `url` unless the settings name a public address. Gives the way to stop. */
    startSending(url: string): () => Promise<void> {
      origin = settings.publicUrl ?? url;
      const sweeper = new Sweeper(sendSome, (err) => log.error({ err }, 'The outbox could not be worked on'));
      sending = sweeper;
      void sweeper.look();
      return () => sweeper.stop();
    },
  };
}

export type MailService = ReturnType<typeof createMail>;
