// What a visitor sends: messages, files and the answers to forms.
import { MillraceError, notFound } from '@/lib/errors';
import { fieldOf, type JsonObject } from '@/lib/json';
import { formatBytes, LIMITS } from '@/lib/limits';
import { failureRunOf } from '@/lib/runtime/triggers/failure-run';
import type { Decision } from '@/lib/services/approvals/schema';
import { appendFromVisitor } from '@/lib/services/conversations/log';
import { type ChatFile, chatFile, type VisitorMessage } from '@/lib/services/conversations/schema';
import { validate } from '../body';
import { receiveUpload } from '../upload';
import { vetted } from './gate';
import { type ChatRequest, visitorOf } from './visitor';

const DAY_SECONDS = 86_400;

const takesNo = (what: string) => new MillraceError('FORBIDDEN', `This chat takes no ${what}.`);

/** Stores a message once, in the same commit as its run. One that is meant for a member starts none. */
export async function receiveMessage(
  request: ChatRequest,
  { key, text, voice, file: sent }: VisitorMessage,
): Promise<void> {
  const { chat, runtime } = request;
  const { conversations, conversationId: id, identity, allowances } = await visitorOf(request);
  if (await conversations.has(id, key)) return;
  if (sent) {
    if (!(voice ? chat.config.voice : chat.config.attachments)) throw takesNo(voice ? 'voice messages' : 'files');
    await conversations.passes.checkTicket(id, sent);
  }
  const file = sent && (await chat.workspace.files.find(sent.id));
  if (voice && !file?.mediaType.startsWith('audio/')) throw takesNo('voice messages but recordings');
  const { takenBy = null, length = 0 } = (await conversations.standing(id)) ?? {};
  if (length >= LIMITS.chatMessages)
    throw new MillraceError('FORBIDDEN', 'This conversation is full. Start a new one.');

  const { workspaceId, workflowId } = chat;
  const opening = { id, workspaceId, workflowId, channelId: chat.id, visitor: identity?.label ?? null };
  const alongside = (runId: string | null) => appendFromVisitor(opening, { key, text, file, voice, runId });
  if (takenBy === null) {
    const input = { message: text, ...(file && { attachment: file }), voice };
    const summary = voice ? 'A voice message' : 'A message';
    const delivery = {
      input,
      sessionId: id,
      userContext: identity?.context,
      key: `${id} ${key}`,
      summary,
      stream: true,
      failureRun: failureRunOf(request.incoming.headers),
      alongside,
    };
    await runtime.admission
      .admit(chat, () => delivery, allowances('messages'))
      .catch((error) => {
        vetted.add(error);
        throw error;
      });
  } else {
    await runtime.admission.count(chat, allowances('messages'));
    await conversations.append(alongside(null));
  }
  runtime.news.tell(id);
}

async function* upToLimit({ chat, runtime }: ChatRequest, content: AsyncIterable<Uint8Array>) {
  let bytes = 0;
  for await (const piece of content) {
    bytes += piece.length;
    if (bytes > LIMITS.chatFileBytes)
      throw new MillraceError('FILE_TOO_LARGE', `A file may have at most ${formatBytes(LIMITS.chatFileBytes)}.`);
    yield piece;
  }
  await runtime.admission.countFiles(chat, bytes);
}

export async function receiveFile(request: ChatRequest): Promise<ChatFile> {
  const { chat, runtime, incoming } = request;
  const { conversations, conversationId, allowances } = await visitorOf(request);
  const isAskedFor = async () =>
    (await conversations.openForms(conversationId)).some(({ fields }) => fields.some(({ type }) => type === 'file'));
  if (!chat.config.attachments && !chat.config.voice && !(await isAskedFor())) throw takesNo('files');
  await runtime.admission.count(chat, [
    ...allowances('files'),
    { key: 'files', count: LIMITS.chatFilesPerDay, seconds: DAY_SECONDS },
  ]);
  const file = await receiveUpload(incoming, ({ name, mediaType, content }) =>
    chat.workspace.files.save(name, mediaType, upToLimit(request, content)),
  );
  return conversations.passes.withTicket(conversationId, file);
}

/** Only the form's own fields count, and a file must be one that this conversation may use. */
export async function receiveForm(request: ChatRequest, formId: string, { decision, values }: Decision): Promise<void> {
  const { conversations, conversationId, identity } = await visitorOf(request);
  const form = (await conversations.openForms(conversationId)).find(({ id }) => id === formId);
  if (!form) throw notFound('open question');
  const accepted: JsonObject = {};
  for (const { name, type } of decision === 'approve' ? form.fields : []) {
    const value = fieldOf(values, name) ?? undefined;
    if (value === undefined) continue;
    const file = type === 'file' ? validate(chatFile, value) : undefined;
    if (file) await conversations.passes.checkTicket(conversationId, file);
    accepted[name] = file?.id ?? value;
  }
  const actor = identity ? `Visitor ${identity.label}` : 'Visitor';
  // The question is the visitor's own, whichever members it is assigned to.
  const decider = { actor, user: null, role: null, rights: ['approve', 'manage'] as const };
  const { runId } = await request.chat.workspace.approvals.decide(formId, { decision, values: accepted }, decider);
  await request.runtime.advance(runId);
}
