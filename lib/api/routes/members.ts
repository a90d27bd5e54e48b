import { meView, signUp } from '@/lib/services/accounts/schema';
import {
  createdInvitation,
  invitationInput,
  invitationPreview,
  invitationToken,
  invitationView,
  memberInput,
  memberView,
} from '@/lib/services/members/schema';
import { workspaceView } from '@/lib/services/workspaces/schema';
import { endLapsedRequests } from '../open-requests';
import { listOf, personRoute, publicRoute, route } from '../route';

export const memberRoutes = [
  route(
    { method: 'get', path: '/members', summary: 'List members', needs: 'read', response: listOf(memberView) },
    async ({ workspace }) => ({ items: await workspace.members.list() }),
  ),
  route(
    {
      method: 'put',
      path: '/members/{id}',
      summary: "Change a member's role",
      needs: 'manage',
      body: memberInput,
      audit: { fields: ['role'] },
    },
    async ({ workspace, params, body, ...caller }) => {
      await workspace.members.setRole(params.id, body.role, caller);
      await endLapsedRequests();
    },
  ),
  route(
    { method: 'post', path: '/members/{id}/confirm-email', summary: "Confirm a member's address", needs: 'manage' },
    ({ workspace, params }) => workspace.members.confirmEmail(params.id),
  ),
  route(
    { method: 'delete', path: '/members/{id}', summary: 'Remove a member', needs: 'manage' },
    async ({ workspace, params, ...caller }) => {
      await workspace.members.remove(params.id, caller);
      await endLapsedRequests();
    },
  ),
  route(
    {
      method: 'get',
      path: '/invitations',
      summary: 'List open invitations',
      needs: 'manage',
      response: listOf(invitationView),
    },
    async ({ workspace }) => ({ items: await workspace.invitations.list() }),
  ),
  route(
    {
      method: 'post',
      path: '/invitations',
      summary: 'Invite someone',
      needs: 'manage',
      body: invitationInput,
      response: createdInvitation,
      status: 201,
      audit: { fields: ['role'] },
    },
    ({ workspace, body, ...caller }) => workspace.invitations.create(body, caller),
  ),
  route(
    { method: 'delete', path: '/invitations/{id}', summary: 'Withdraw an invitation', needs: 'manage' },
    ({ workspace, params }) => workspace.invitations.withdraw(params.id),
  ),
  publicRoute(
    {
      method: 'post',
      path: '/join/preview',
      summary: 'Read an invitation without accepting it',
      body: invitationToken,
      response: invitationPreview,
    },
    ({ services, body }) => services.accounts.previewInvitation(body.token),
  ),
  publicRoute(
    {
      method: 'post',
      path: '/join/sign-up',
      summary: 'Accept an invitation with a new account',
      body: signUp.extend(invitationToken.shape),
      response: meView,
      status: 201,
    },
    ({ services, body, client }) => services.accounts.signUpInvited(body, client),
  ),
  personRoute(
    { method: 'post', path: '/join', summary: 'Accept an invitation', body: invitationToken, response: workspaceView },
    ({ services, user, body }) => services.accounts.join(user, body.token),
  ),
];
