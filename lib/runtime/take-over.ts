import type { Message } from '@/lib/ai';
import type { Param, Sql } from '@/lib/platform/database';
import type { MessageRow } from '@/lib/services/conversations/log';

interface Turn {
  conversationId: string;
  runId: string;
  /** The workspace's id and the memory's session. */
  session: Param[];
  position: number;
}

const MOST_MESSAGES = 100;

const IN_CONVERSATION = 'FROM "ChatMessage" WHERE "conversationId" = ?';
const IS_REMEMBERED = `EXISTS (SELECT 1 FROM "MemoryTurn" AS "turn"
  WHERE "turn"."runId" = "ChatMessage"."runId" AND "turn"."workspaceId" = ? AND "session" = ?
  AND "turn"."position" < ? AND "messages" IS NOT NULL)`;
// A run that is no message of this conversation has no position in it, and so hears nothing.
const UNHEARD = `SELECT "kind", "author", "text" ${IN_CONVERSATION} AND "runId" IS NULL
  AND "position" < (SELECT "position" ${IN_CONVERSATION} AND "runId" = ?)
  AND "position" > COALESCE((SELECT "position" ${IN_CONVERSATION} AND ${IS_REMEMBERED} ORDER BY "position" DESC LIMIT 1), 0)
  ORDER BY "position" DESC LIMIT ${MOST_MESSAGES}`;

type Row = Pick<MessageRow, 'kind' | 'author' | 'text'>;

/** What a visitor and a member said since the memory's last turn. Roles alternate, as some models demand. */
export async function saidInTakeOver(
  sql: Sql,
  { conversationId: id, runId, session, position }: Turn,
): Promise<Message[]> {
  const params = [id, id, runId, id, ...session, position];
  const said: { role: 'user' | 'assistant'; text: string }[] = [];
  for (const { kind, author, text: written } of (await sql.query<Row>(UNHEARD, params)).reverse()) {
    const role = kind === 'visitor' || kind === 'joined' ? 'user' : 'assistant';
    const text =
      kind === 'joined' || kind === 'left' ? `(${author}, a person on the team, ${kind} the chat.)` : written;
    const last = said.at(-1);
    if (last?.role === role) last.text += `\n\n${text}`;
    else if (last || role === 'user') said.push({ role, text: text || '(A file)' });
  }
  return said.map(({ role, text }) => ({ role, content: [{ type: 'text', text }] }));
}
