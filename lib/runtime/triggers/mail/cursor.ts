import type { ImapFlow, MailboxObject } from 'imapflow';
import { DAY_MS, HOUR_MS } from '@/lib/time';

export interface MailCursor {
  /** The server, user and folder. */
  box: string;
  /** The folder's UIDVALIDITY. With another, its UIDs mean nothing. */
  validity: string;
  /** All up to this UID have been dealt with. */
  uid: number;
  /** The mail below this UID was there when the cursor was made. Of that, only what arrived from `since` on is new. */
  firstNew: number;
  since: number;
  /** When the last look that read everything began. */
  readAt: number;
}

/** For the difference between two servers' clocks. A mail that is read twice gives one run. */
const MARGIN_MS = HOUR_MS;

/** The stored cursor, if it still holds for the folder. `openedAt` is when the channel began to take mail. */
export function cursorFor(
  stored: MailCursor | undefined,
  box: string,
  folder: MailboxObject,
  openedAt: number,
): MailCursor {
  const validity = String(folder.uidValidity);
  if (stored?.box === box && stored.validity === validity) return stored;
  const from =
    stored?.box === box ? Math.max(stored.since, stored.readAt - MARGIN_MS) : Math.max(openedAt, stored?.readAt ?? 0);
  // IMAP gives whole seconds.
  const since = from - (from % 1000);
  return { box, validity, uid: 0, firstNew: folder.uidNext, since, readAt: since };
}

/** In order. IMAP searches by whole days in the server's own zone, so some of these may turn out too old. */
export async function unreadUids(client: ImapFlow, { uid, firstNew, since }: MailCursor): Promise<number[]> {
  async function search(from: number, to: number | '*', more = {}): Promise<number[]> {
    const found = await client.search({ uid: `${from}:${to}`, ...more }, { uid: true });
    if (!found) throw new Error('the search for new mail failed');
    // A range that ends in * always holds the last mail, even if that lies below its start.
    return found.filter((candidate) => candidate >= from);
  }
  const earlier = uid + 1 < firstNew ? await search(uid + 1, firstNew - 1, { since: new Date(since - DAY_MS) }) : [];
  return [...earlier, ...(await search(Math.max(uid + 1, firstNew), '*'))].sort((a, b) => a - b);
}
