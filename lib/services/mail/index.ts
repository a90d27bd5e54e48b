import { MillraceError } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import type { Statement } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { Sweeper } from '@/lib/platform/sweeper';
import type { Memory } from '../memory';
import type { MailServerInput, MailView } from '../operator/schema';
import { createInstanceSecrets, keptSecret } from '../operator/secrets';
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
    /** What links to this installation begin with. */
    origin: () => origin,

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

    async describe(): Promise<MailView> {
      const current = await server();
      const shown = ({ password, ...rest }: MailServer) => ({ ...rest, hasPassword: Boolean(password) });
      const fromSettings = settings.mail !== undefined;
      return {
        server: current ? shown(current) : null,
        fromSettings,
        linksLeadTo: origin,
        ...(await outbox.describe()),
      };
    },

    async setServer(input: MailServerInput | undefined): Promise<void> {
      if (settings.mail) {
        throw new MillraceError(
          'FIXED_BY_SETTING',
          'MILLRACE_SMTP_URL names the mail server. Change or unset it there.',
        );
      }
      if (!input) return void (await stored.remove(SERVER));
      const before = await stored.get(SERVER);
      const isSamePlace = (['host', 'port', 'security'] as const).every((name) => before?.[name] === input[name]);
      const password = input.user ? keptSecret('password', input.password, before?.password, isSamePlace) : undefined;
      await stored.put(SERVER, { ...input, password });
      await outbox.hurry();
    },

    /** Goes past the outbox, so that the server's answer is the caller's. */
    async test(to: string): Promise<void> {
      const through = await server();
      if (!through) throw new MillraceError('MAIL_FAILED', 'No mail server is set. Save one first.');
      const text = 'Mail works. Invitations, password resets and alerts will arrive as this did.';
      const link = { label: 'Open Millrace', path: '/console/mail' };
      await deliver(through, { id: newId('mail'), to, subject: 'A test from Millrace', text, link }, origin);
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
