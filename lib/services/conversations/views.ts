import type { FileReference } from '@/lib/graph/file-reference';
import { webChat } from '@/lib/nodes/trigger/web-chat/definition';
import type { createRuns } from '../runs';
import { hasEnded, type RunStatus } from '../runs/schema';
import { toIso } from '../runs/views';
import type { Store } from '../store';
import type { createVersions } from '../versions';
import { answerIn, heardIn } from './answer';
import type { MessageRow } from './log';
import type { createPasses } from './passes';
import type { ChatForm, ChatMessage, ChatReply } from './schema';

const STATUS: Record<RunStatus, ChatReply['status']> = {
  queued: 'working',
  running: 'working',
  waiting: 'waiting',
  succeeded: 'done',
  failed: 'failed',
  cancelled: 'failed',
};

export interface Readers {
  runs: ReturnType<typeof createRuns>;
  versions: ReturnType<typeof createVersions>;
}

/** Messages as visitors see them. An answer is read from its run, so none is lost between the two, however late it comes. */
export function createViews(store: Store, { runs, versions }: Readers, passes: ReturnType<typeof createPasses>) {
  async function formsOf(runId: string): Promise<ChatForm[]> {
    const rows = await store.select<Omit<ChatForm, 'fields'> & { form: string }>(
      'Approval',
      '"id", "prompt", "form", "status"',
      `"runId" = ? AND "kind" = 'ask' AND "audience" = 'visitor'`,
      [runId],
    );
    return rows
      .sort((a, b) => (a.id < b.id ? -1 : 1))
      .map(({ form, ...row }) => ({ ...row, fields: JSON.parse(form).fields }));
  }

  async function replyTo(
    conversationId: string,
    runId: string,
    recording?: FileReference,
  ): Promise<ChatReply | undefined> {
    const [run] = await store.select<{ status: RunStatus; versionId: string }>(
      'Run',
      '"status", "versionId"',
      '"id" = ?',
      [runId],
    );
    if (!run) return undefined;
    // A question of a run that has ended can no longer be answered, whatever its row says.
    const forms = (await formsOf(runId)).filter(({ status }) => status !== 'open' || !hasEnded(run.status));
    const reply: ChatReply = { status: STATUS[run.status], text: '', files: [], sources: [], forms };
    if (run.status !== 'succeeded' && !recording) return reply;

    const [{ history }, { graph }] = await Promise.all([runs.history(runId), versions.get(run.versionId)]);
    reply.heard = recording && heardIn(history, graph.file, recording.id);
    if (run.status !== 'succeeded') return reply;
    const { config } = graph.file.nodes.find(({ id }) => id === history.entry) ?? {};
    const { files, ...answer } = answerIn(
      history,
      graph.file,
      webChat.config.shape.citations.parse(config?.citations || undefined),
    );
    return {
      ...reply,
      ...answer,
      files: await Promise.all(files.map((file) => passes.withTicket(conversationId, file))),
    };
  }

  return {
    formsOf,
    async view({ conversationId, runId, author, createdAt, ...row }: MessageRow): Promise<ChatMessage> {
      const file = row.file === null ? undefined : await passes.withTicket(conversationId, JSON.parse(row.file));
      const voice = row.voice === 1;
      const reply = runId === null ? undefined : await replyTo(conversationId, runId, voice ? file : undefined);
      return { ...row, author: author ?? undefined, file, voice, reply, createdAt: toIso(createdAt) };
    },
  };
}
