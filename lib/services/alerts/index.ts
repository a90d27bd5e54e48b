import { ConflictError, type Sql } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { DAY_MS } from '@/lib/time';
import type { MailService } from '../mail';
import { membersOf } from '../members/roll';
import type { Store } from '../store';
import { createTallies } from '../tallies';
import type { AlertView } from './schema';

interface Alert {
  /** Names the occasion, such as `cap/CAP_ID/2027-01/80`. */
  key: string;
  title: string;
  body: string;
  /** A path in the app, such as `/usage`. */
  link?: string | undefined;
}

/** More than these in an hour are shown in the app alone. */
const MAILED = { count: 20, seconds: 3600 };

const ADD = `INSERT INTO "Alert" ("id", "workspaceId", "key", "title", "body", "link", "createdAt", "expiresAt")
  VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`;
const WORKSPACE = 'SELECT "name" FROM "Workspace" WHERE "id" = ?';
const OPEN = `SELECT "id", "title", "body", "link", "createdAt" FROM "Alert" WHERE "workspaceId" = ? AND "createdAt" > ?
  AND NOT EXISTS (SELECT 1 FROM "AlertDismissal" WHERE "alertId" = "id" AND "reader" = ?)
  ORDER BY "id" DESC LIMIT 50`;
const DISMISS = `INSERT INTO "AlertDismissal" ("workspaceId", "alertId", "reader")
  SELECT "workspaceId", "id", ? FROM "Alert" WHERE "workspaceId" = ? AND "id" = ? ON CONFLICT DO NOTHING`;
const SHOWN_MS = 30 * DAY_MS;
const KEPT_MS = 400 * DAY_MS;

export function createAlerts(store: Store, sql: Sql, mail: MailService) {
  const { workspaceId } = store;

  async function mailsOf({ title, body, link }: Alert) {
    if (await createTallies(sql).use({ key: `alerts/${workspaceId}`, ...MAILED })) return [];
    const [workspace] = await sql.query<{ name: string }>(WORKSPACE, [workspaceId]);
    const managers = (await membersOf(sql, workspaceId)).filter(({ role }) => role === 'owner' || role === 'admin');
    // The reader may have several workspaces.
    const { pathname, searchParams, hash } = new URL(link ?? '/workflows', 'http://localhost');
    searchParams.set('workspace', workspaceId);
    return managers.map(({ user }) => ({
      to: user.email,
      workspaceId,
      subject: `${workspace?.name}: ${title}`,
      text: body,
      link: { label: 'Open Millrace', path: `${pathname}?${searchParams}${hash}` },
    }));
  }

  return {
    async openFor(reader: string): Promise<AlertView[]> {
      type Row = Omit<AlertView, 'createdAt'> & { createdAt: number };
      const params = [workspaceId, new Date(Date.now() - SHOWN_MS), reader];
      const rows = await sql.query<Row>(OPEN, params);
      return rows.map((row) => ({ ...row, createdAt: new Date(row.createdAt).toISOString() }));
    },

    dismiss: (reader: string, ids: string[]) =>
      sql.transact(ids.map((id) => ({ sql: DISMISS, params: [reader, workspaceId, id] }))),

    /** Shows it to the members and mails it to owners and admins, once per key. Gives whether it was new. Needs no Prisma. */
    async raise(alert: Alert): Promise<boolean> {
      const { key, title, body, link = null } = alert;
      if ((await store.select('Alert', '1', '"key" = ?', [key])).length > 0) return false;
      const params = [newId('alert'), workspaceId, key, title, body, link, new Date(), new Date(Date.now() + KEPT_MS)];
      try {
        await mail.send(await mailsOf(alert), [{ sql: ADD, params, guarded: true }]);
        return true;
      } catch (error) {
        if (error instanceof ConflictError) return false;
        throw error;
      }
    },
  };
}
