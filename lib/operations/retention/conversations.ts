import type { Sql } from '@/lib/platform/database';
import { walk } from '../walk';
import { paced } from './pace';

// Who joined and who left stays as long as the conversation, since that says who has it.
const OLD_MESSAGE = `"createdAt" < ? AND "kind" IN ('visitor', 'staff')
  AND NOT EXISTS (SELECT 1 FROM "Run" WHERE "Run"."id" = "ChatMessage"."runId")`;
const OLD_CONVERSATION = `"updatedAt" < ? AND NOT EXISTS
  (SELECT 1 FROM "ChatMessage" WHERE "conversationId" = "Conversation"."id" AND "kind" IN ('visitor', 'staff'))`;

/**
 * Removes the messages from before the cutoff whose runs are gone, with what agents remember of them, and then the
 * conversations that have none left.
 */
export async function removeConversations(sql: Sql, cutoff: Date, signal?: AbortSignal): Promise<void> {
  const messages = walk<{ createdAt: number }>(sql, {
    table: 'ChatMessage',
    key: ['conversationId', 'position'],
    columns: ['createdAt'],
    weigh: ['text'],
  });
  for await (const { rows, range } of paced(messages, signal)) {
    if (rows.every(({ createdAt }) => createdAt >= cutoff.getTime())) continue;
    const old = `FROM "ChatMessage" WHERE ${range.sql} AND ${OLD_MESSAGE}`;
    const params = [...range.params, cutoff];
    await sql.transact([
      { sql: `DELETE FROM "MemoryTurn" WHERE "runId" IN (SELECT "runId" ${old})`, params },
      { sql: `DELETE ${old}`, params },
    ]);
  }
  const conversations = walk<{ updatedAt: number }>(sql, {
    table: 'Conversation',
    key: ['id'],
    columns: ['updatedAt'],
    weigh: ['preview'],
  });
  for await (const { rows, range } of paced(conversations, signal)) {
    if (rows.every(({ updatedAt }) => updatedAt >= cutoff.getTime())) continue;
    await sql.transact([
      {
        sql: `DELETE FROM "Conversation" WHERE ${range.sql} AND ${OLD_CONVERSATION}`,
        params: [...range.params, cutoff],
      },
    ]);
  }
}
