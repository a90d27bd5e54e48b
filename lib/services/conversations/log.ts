// A conversation's rows, in plain SQL: a visitor's message is stored by its run's first commit.
import type { FileReference } from '@/lib/graph/file-reference';
import type { Statement } from '@/lib/platform/database';
import type { ChatMessage, Rating } from './schema';

const PREVIEW_CHARACTERS = 160;

export interface MessageRow extends Pick<ChatMessage, 'position' | 'kind' | 'key' | 'text'> {
  conversationId: string;
  author: string | null;
  file: string | null;
  voice: number;
  runId: string | null;
  rating: Rating;
  createdAt: number;
}

export const MESSAGE_COLUMNS = `"conversationId", "position", "kind", "key", "author", "text", "file", "voice", "runId",
  "rating", "createdAt"`;

export interface Place {
  id: string;
  workspaceId: string;
}

export interface Opening extends Place {
  workflowId: string;
  channelId: string;
  visitor: string | null;
}

interface Entry extends Pick<ChatMessage, 'kind' | 'key'> {
  text?: string;
  author?: string;
  file?: FileReference | undefined;
  voice?: boolean;
  runId?: string | null;
}

/** It follows a statement that has raised the conversation's length, whose lock gives each message its own position. */
function insertMessage({ id, workspaceId }: Place, entry: Entry): Statement {
  const { kind, key, text = '', author = null, file, voice = false, runId = null } = entry;
  return {
    sql: `INSERT INTO "ChatMessage" ("conversationId", "position", "workspaceId", "kind", "key", "author", "text", "file",
      "voice", "runId", "createdAt") VALUES (?, (SELECT "length" FROM "Conversation" WHERE "id" = ?), ?, ?, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT DO NOTHING`,
    params: [
      id,
      id,
      workspaceId,
      kind,
      key,
      author,
      text,
      file ? JSON.stringify(file) : null,
      voice,
      runId,
      new Date(),
    ],
    guarded: true,
  };
}

export function appendFromVisitor(opening: Opening, entry: Omit<Entry, 'kind'>): Statement[] {
  const { id, workspaceId, workflowId, channelId, visitor } = opening;
  const said = entry.text || (entry.voice ? 'Voice message' : (entry.file?.name ?? ''));
  const preview = [...said].slice(0, PREVIEW_CHARACTERS).join('');
  return [
    {
      sql: `INSERT INTO "Conversation" ("id", "workspaceId", "workflowId", "channelId", "visitor", "length", "preview", "updatedAt")
        VALUES (?, ?, ?, ?, ?, 1, ?, ?) ON CONFLICT ("id") DO UPDATE SET "length" = "Conversation"."length" + 1,
        "preview" = excluded."preview", "updatedAt" = excluded."updatedAt"`,
      params: [id, workspaceId, workflowId, channelId, visitor, preview, new Date()],
    },
    insertMessage(opening, { ...entry, kind: 'visitor' }),
  ];
}

/** Refused unless the conversation is still with `from`. It is then with `to`. Null stands for the workflow. */
export function appendFromStaff(place: Place, from: string | null, to: string | null, entry: Entry): Statement[] {
  return [
    {
      sql: `UPDATE "Conversation" SET "length" = "length" + 1, "takenBy" = ?, "updatedAt" = ?
        WHERE "id" = ? AND "workspaceId" = ? AND COALESCE("takenBy", '') = ?`,
      params: [to, new Date(), place.id, place.workspaceId, from ?? ''],
      guarded: true,
    },
    insertMessage(place, entry),
  ];
}
