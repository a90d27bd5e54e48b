import { setImmediate as nextTurn } from 'node:timers/promises';
import { MillraceError, notFound } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import { ConflictError, type Statement } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import type { SecretOf } from '../channels/secret';
import type { Store } from '../store';
import { createListing } from './listing';
import { appendFromStaff, MESSAGE_COLUMNS, type MessageRow } from './log';
import { createPasses } from './passes';
import type { ChatMessage, ConversationView, Rating } from './schema';
import { createViews, type Readers } from './views';

const VIEWS_AT_ONCE = 20;

interface Member {
  /** As the workspace knows them. */
  actor: string;
  /** As visitors do. */
  name: string;
}

export function createConversations(
  store: Store,
  { database: { sql } }: Platform,
  readers: Readers,
  secretOf: SecretOf,
) {
  const { workspaceId } = store;
  // Unlike the session key, this is in backups, so visitors find their conversations after a restore.
  const passes = createPasses(() => secretOf({ id: 'chat passes', salt: workspaceId }));
  const { view, formsOf } = createViews(store, readers, passes);
  const { list, summary } = createListing(store, sql);

  const messagesWhere = async (id: string, condition: string, value: string | number) =>
    (
      await store.select<MessageRow>('ChatMessage', MESSAGE_COLUMNS, `"conversationId" = ? AND ${condition}`, [
        id,
        value,
      ])
    ).sort((a, b) => a.position - b.position);
  const after = (id: string, position: number) => messagesWhere(id, '"position" > ?', position);
  const has = async (id: string, key: string) => (await messagesWhere(id, '"key" = ?', key)).length > 0;

  /** Undefined until its first message. */
  const standing = async (id: string) =>
    (
      await store.select<{ takenBy: string | null; length: number }>(
        'Conversation',
        '"takenBy", "length"',
        '"id" = ?',
        [id],
      )
    )[0];

  async function holderOf(id: string): Promise<string | null> {
    const row = await standing(id);
    if (!row) throw notFound('conversation');
    return row.takenBy;
  }

  /** False if a guard refused them. */
  const append = (statements: Statement[]) =>
    sql.transact(statements).then(
      () => true,
      (error) => {
        if (error instanceof ConflictError) return false;
        throw error;
      },
    );

  /** A long conversation stalls nobody. */
  async function views(rows: MessageRow[]): Promise<ChatMessage[]> {
    const messages: ChatMessage[] = [];
    for (let first = 0; first < rows.length; first += VIEWS_AT_ONCE) {
      if (first > 0) await nextTurn();
      messages.push(...(await Promise.all(rows.slice(first, first + VIEWS_AT_ONCE).map(view))));
    }
    return messages;
  }

  async function passTo(id: string, to: string | null, { name }: Member): Promise<void> {
    for (let from = await holderOf(id); from !== to; from = await holderOf(id)) {
      // The visitor is told that the one who was there has left, whoever handed the conversation back.
      const present = (await messagesWhere(id, '"kind" = ?', 'joined')).at(-1)?.author ?? name;
      const entry =
        to === null ? ({ kind: 'left', author: present } as const) : ({ kind: 'joined', author: name } as const);
      if (await append(appendFromStaff({ id, workspaceId }, from, to, { ...entry, key: newId('staff:') }))) return;
    }
  }

  return {
    passes,
    list,
    standing,
    after,
    has,
    append,
    view,
    views,

    async get(id: string): Promise<ConversationView> {
      const [found, rows] = [await summary(id), await after(id, 0)];
      const messages = (await views(rows)).map((message, index) => ({ ...message, runId: rows[index]?.runId ?? null }));
      return { ...found, messages };
    },

    /** The questions put to the visitor that still wait for an answer. */
    async openForms(id: string) {
      const waiting = await messagesWhere(
        id,
        'EXISTS (SELECT 1 FROM "Approval" WHERE "Approval"."runId" = "ChatMessage"."runId" AND "status" = ?)',
        'open',
      );
      const forms = await Promise.all(waiting.map(({ runId }) => formsOf(runId ?? '')));
      return forms.flat().filter(({ status }) => status === 'open');
    },

    async rate(id: string, position: number, rating: Rating): Promise<void> {
      const update = `UPDATE "ChatMessage" SET "rating" = ?
        WHERE "workspaceId" = ? AND "conversationId" = ? AND "position" = ? AND "runId" IS NOT NULL`;
      if (!(await append([{ sql: update, params: [rating, workspaceId, id, position], guarded: true }])))
        throw notFound('answer');
    },

    /** Until it is handed back, the visitor's messages start no run. */
    takeOver: (id: string, member: Member) => passTo(id, member.actor, member),
    handBack: (id: string, member: Member) => passTo(id, null, member),

    async reply(id: string, { actor, name }: Member, message: { key: string; text: string }): Promise<void> {
      // A visitor's key has no colon, so the two can never meet.
      const entry = { kind: 'staff', key: `staff:${message.key}`, text: message.text, author: name } as const;
      await holderOf(id);
      if ((await append(appendFromStaff({ id, workspaceId }, actor, actor, entry))) || (await has(id, entry.key)))
        return;
      throw new MillraceError('NOT_TAKEN_OVER', 'Take the conversation over before you write in it.');
    },
  };
}
