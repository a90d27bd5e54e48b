import {
  conversationFilter,
  conversationSummary,
  conversationView,
  staffMessage,
} from '@/lib/services/conversations/schema';
import { conversationFor } from '@/lib/services/runs/typed-secrets';
import type { Caller } from '../caller';
import { pageOf, paging } from '../paging';
import { route } from '../route';

/** Visitors hear a member's first name, and never an address or the name of a key. */
const memberOf = ({ actor, user }: Caller) => ({
  actor,
  name: /^[^\s@]+(?=\s|$)/.exec(user?.name.trim() ?? '')?.[0] ?? 'Support',
});

const passing = (path: string, summary: string, action: 'takeOver' | 'handBack') =>
  route({ method: 'post', path: `/conversations/{id}/${path}`, summary, needs: 'approve' }, async (request) => {
    await request.workspace.conversations[action](request.params.id, memberOf(request));
    request.runtime.news.tell(request.params.id);
  });

export const conversationRoutes = [
  route(
    {
      method: 'get',
      path: '/conversations',
      summary: 'List the conversations of web chats, the latest to change first',
      needs: 'read',
      query: conversationFilter.extend(paging(50)),
      response: pageOf(conversationSummary),
    },
    ({ workspace, query: { before, limit, ...filter } }) => workspace.conversations.list(filter, { before, limit }),
  ),
  route(
    {
      method: 'get',
      path: '/conversations/{id}',
      summary: 'Read a conversation',
      needs: 'read',
      response: conversationView,
    },
    async (call) => conversationFor(call, await call.workspace.conversations.get(call.params.id)),
  ),
  passing('take-over', "Answer a conversation in its workflow's place", 'takeOver'),
  passing('hand-back', 'Give a conversation back to its workflow', 'handBack'),
  route(
    {
      method: 'post',
      path: '/conversations/{id}/messages',
      audit: { once: true },
      summary: 'Write in a conversation that you have taken over',
      needs: 'approve',
      body: staffMessage,
    },
    async (request) => {
      await request.workspace.conversations.reply(request.params.id, memberOf(request), request.body);
      request.runtime.news.tell(request.params.id);
    },
  ),
];
