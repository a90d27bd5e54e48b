import { z } from 'zod';
import { hasCode } from '@/lib/errors';
import { chatLook, webChat } from '@/lib/nodes/trigger/web-chat/definition';
import { decision } from '@/lib/services/approvals/schema';
import { chatFile, rating, visitorMessage } from '@/lib/services/conversations/schema';
import { chatRoute, sessionHeaders as headers, identityHeaders } from '../chat/gate';
import { sendChatPage, sendWidgetScript } from '../chat/page';
import { receiveFile, receiveForm, receiveMessage } from '../chat/receive';
import { streamChat } from '../chat/stream';
import { identityOf, perAddress, visitorOf } from '../chat/visitor';
import { channelRoute } from '../route';
import { sendFile } from './files';

/** Each message of a history costs a read of its run, so the reading of a longer one is rationed. */
const SHORT_HISTORY = 20;

/** What visitors reach. None of it takes an API key. */
export const chatRoutes = [
  channelRoute(
    {
      method: 'get',
      path: '/chat/widget.js',
      root: true,
      summary: 'The script that embeds a chat',
      produces: 'text/javascript',
    },
    ({ incoming, outgoing }) => sendWidgetScript(incoming, outgoing),
  ),
  channelRoute(
    { method: 'get', path: '/chat/{chat}', root: true, summary: "A chat's hosted page", produces: 'text/html' },
    async ({ services, params, outgoing }) => {
      const chat = await services.channels.open(params.chat, webChat).catch((error) => {
        if (!hasCode(error, 'NOT_FOUND')) throw error;
      });
      sendChatPage(outgoing, chat?.enabled ? chat : undefined);
    },
  ),
  chatRoute({ method: 'get', path: '/look', summary: 'How a chat looks', response: chatLook }, ({ chat }) =>
    chatLook.parse(chat.config),
  ),
  chatRoute(
    {
      method: 'post',
      path: '/sessions',
      summary: 'Begin a conversation',
      headers: identityHeaders,
      response: z.object({ token: z.string() }),
      status: 201,
    },
    async (request) => {
      const { chat, runtime } = request;
      const identity = await identityOf(request);
      if (!identity) await runtime.admission.count(chat, [perAddress(request, 'sessions')]);
      return { token: await chat.workspace.conversations.passes.issue(chat.id, identity?.subject ?? null) };
    },
  ),
  chatRoute(
    {
      method: 'get',
      path: '/events',
      summary: 'Follow a conversation, from its beginning',
      headers,
      produces: 'text/event-stream',
    },
    async (request) => {
      const { conversations, conversationId } = await visitorOf(request);
      const { length = 0 } = (await conversations.standing(conversationId)) ?? {};
      if (length > SHORT_HISTORY)
        await request.runtime.admission.count(request.chat, [
          { key: `reads/${conversationId}`, count: 60, seconds: 60 },
        ]);
      await streamChat(request.runtime, conversations, conversationId, request.outgoing);
    },
  ),
  chatRoute(
    { method: 'post', path: '/messages', summary: 'Send a message as a visitor', headers, body: visitorMessage },
    (request) => receiveMessage(request, request.body),
  ),
  chatRoute(
    {
      method: 'put',
      path: '/messages/{position}/rating',
      summary: "Rate a message's answer",
      params: z.object({ position: z.string().regex(/^\d{1,9}$/) }),
      headers,
      body: z.strictObject({ rating }),
    },
    async (request) => {
      const { conversations, conversationId, allowances } = await visitorOf(request);
      await request.runtime.admission.count(request.chat, allowances('ratings'));
      await conversations.rate(conversationId, Number(request.params.position), request.body.rating);
    },
  ),
  chatRoute(
    {
      method: 'post',
      path: '/forms/{id}',
      summary: 'Answer a question that is meant for the visitor',
      headers,
      body: decision.pick({ decision: true, values: true }),
    },
    (request) => receiveForm(request, request.params.id, request.body),
  ),
  chatRoute(
    {
      method: 'post',
      path: '/files',
      summary: 'Upload a file or a recording as a visitor',
      headers,
      upload: true,
      response: chatFile,
      status: 201,
    },
    receiveFile,
  ),
  chatRoute(
    {
      method: 'get',
      path: '/files/{id}',
      summary: 'Download a file of the conversation',
      headers,
      query: z.object({ ticket: z.string() }),
      produces: '*/*',
    },
    async (request) => {
      const { chat, params, query, outgoing } = request;
      const { conversations, conversationId } = await visitorOf(request);
      await conversations.passes.checkTicket(conversationId, { id: params.id, ticket: query.ticket });
      await sendFile(outgoing, await chat.workspace.files.open(params.id));
    },
  ),
];
