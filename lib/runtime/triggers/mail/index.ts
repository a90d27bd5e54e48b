import type { ImapFlow } from 'imapflow';
import { hasCode, MillraceError } from '@/lib/errors';
import type { ConfigOf } from '@/lib/graph/node';
import { LIMITS } from '@/lib/limits';
import type { inboundMail } from '@/lib/nodes/trigger/inbound-mail/definition';
import { ConflictError } from '@/lib/platform/database';
import { imapFailure, withImap } from '@/lib/platform/imap';
import { Secrets } from '@/lib/platform/secrets';
import type { OpenChannel } from '@/lib/services/channels';
import type { Turn } from '@/lib/services/channels/turns';
import type { Context } from '../context';
import { cursorFor, type MailCursor, unreadUids } from './cursor';
import { deliveryOf, isAutoReply, mailTooLarge, parseMail } from './message';

type Mailbox = OpenChannel<ConfigOf<typeof inboundMail>>;

const RETRY_MS = 60_000;
/** Then other mailboxes get their turn. */
const MAILS_PER_LOOK = 200;

/** A fetch that finds nothing means that the mail was deleted, unless the connection has gone. */
async function fetchMail(client: ImapFlow, uid: number, query: Parameters<ImapFlow['fetchOne']>[1]) {
  const found = await client.fetchOne(String(uid), query, { uid: true });
  if (!found && !client.usable) throw new Error('the connection was lost');
  return found || undefined;
}

/** Resolves once the mail is dealt with for good: it has a run, or it never will. */
async function take(context: Context, channel: Mailbox, client: ImapFlow, uid: number, cursor: MailCursor) {
  const { channels } = context.services;
  const outline = await fetchMail(client, uid, { size: true, internalDate: true });
  const receivedAt = new Date(outline?.internalDate ?? Date.now());
  if (!outline || (uid < cursor.firstNew && receivedAt.getTime() < cursor.since)) return;
  const name = `The mail that arrived at ${receivedAt.toISOString()} (UID ${uid})`;
  try {
    if ((outline.size ?? 0) > LIMITS.mailBytes) throw mailTooLarge();
    const source = (await fetchMail(client, uid, { source: true }))?.source;
    if (!source) return;
    const mail = await parseMail(source, { workspaceId: channel.workspaceId, signal: context.signal });
    if (channel.config.skipAutoReplies && isAutoReply(mail)) {
      return channels.log.add(channel, 'skipped', `An automatic reply: ${mail.subject ?? ''}`);
    }
    const restored = cursor.readAt < (channel.restoredAt ?? 0);
    const read = async () => ({ ...(await deliveryOf(channel.workspace, mail, source, receivedAt)), restored });
    await context.admission.admit(channel, read);
  } catch (error) {
    if (!(error instanceof MillraceError) || error.transient || context.signal.aborted) throw error;
    // It would fail again, and must not hold up the mail behind it.
    const message = `${name} started no run. ${error.message}`;
    channels.log.add(channel, 'refused', message);
    return channels.alert(channel, 'could not read a mail', { code: 'MAIL_UNREADABLE', message });
  }
  if (channel.config.markRead) await client.messageFlagsAdd(String(uid), ['\\Seen'], { uid: true });
}

/** Resolves to whether it has read all that there is. */
async function readFolder(context: Context, channel: Mailbox, turn: Turn<MailCursor>, secrets: Secrets) {
  const { workspace, config, openedAt } = channel;
  const { outbound } = workspace;
  const { imap, user, password } = await workspace.vault
    .usedBy({ outbound, secrets })
    .values(config.credential, 'mail');
  if (!imap)
    throw new MillraceError('INVALID_PARAMETER', `The credential ${config.credential} names no IMAP server. Add one.`);
  const readAt = Date.now();

  return withImap({ ...imap, user, password }, { outbound, signal: context.signal }, async (client) => {
    const folder = await client.mailboxOpen(config.folder, { readOnly: !config.markRead });
    const cursor = cursorFor(turn.cursor, JSON.stringify([imap.host, user, config.folder]), folder, openedAt);
    const uids = folder.exists > 0 ? await unreadUids(client, cursor) : [];
    for (const uid of uids.slice(0, MAILS_PER_LOOK)) {
      await take(context, channel, client, uid, cursor);
      await turn.keep({ ...cursor, uid });
    }
    if (uids.length > MAILS_PER_LOOK) return false;
    turn.cursor = { ...cursor, readAt, uid: Math.max(cursor.uid, cursor.firstNew - 1, uids.at(-1) ?? 0) };
    return true;
  }).catch((error) => {
    throw error instanceof ConflictError ? error : imapFailure(imap.host, error);
  });
}

/** One look at a folder. The cursor passes a mail only after its run is stored, so an outage loses none. */
export async function readMailbox(context: Context, channel: Mailbox, turn: Turn<MailCursor>): Promise<void> {
  const secrets = new Secrets();
  let pauseMs = channel.config.everySeconds * 1000;
  try {
    if (!(await readFolder(context, channel, turn, secrets))) pauseMs = 0;
    await context.services.channels.works(channel);
  } catch (error) {
    if (error instanceof ConflictError) throw error;
    pauseMs = context.signal.aborted ? 0 : Math.min(pauseMs, RETRY_MS);
    const wasNoted = hasCode(error, 'CHANNEL_UNAVAILABLE', 'TOO_MANY_REQUESTS', 'CHANNEL_OFF');
    const shown =
      error instanceof MillraceError ? new MillraceError(error.code, secrets.maskText(error.message)) : error;
    if (!context.signal.aborted && !wasNoted) await context.admission.noteFailure(channel, shown);
  }
  await turn.leave(turn.cursor, Date.now() + pauseMs);
}
