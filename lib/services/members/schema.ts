import { z } from 'zod';
import { ROLES } from '@/lib/rights';
import { emailAddress, emailConfirmed } from '../accounts/schema';
import { workspaceView } from '../workspaces/schema';

const role = z.enum(ROLES);

export const memberInput = z.strictObject({ role });

export const memberView = z
  .object({ id: z.string(), name: z.string(), email: z.string(), emailConfirmed, role, joinedAt: z.iso.datetime() })
  .meta({ id: 'Member' });

export const invitationInput = z.strictObject({
  role,
  email: emailAddress.optional().describe('The link is mailed there, and works for that address alone.'),
});

export const invitationView = z
  .object({ id: z.string(), role, email: z.string().nullable(), invitedBy: z.string(), expiresAt: z.iso.datetime() })
  .meta({ id: 'Invitation' });

export const createdInvitation = invitationView.extend({
  path: z.string().nullable().describe("The link, less the server's address. Shown this once, and never if mailed."),
});

export const invitationToken = z.strictObject({ token: z.string().max(200) });

export const invitationPreview = invitationView.omit({ id: true }).extend({ workspace: workspaceView });

export type MemberView = z.infer<typeof memberView>;
export type InvitationInput = z.infer<typeof invitationInput>;
export type InvitationView = z.infer<typeof invitationView>;
export type CreatedInvitation = z.infer<typeof createdInvitation>;
export type InvitationPreview = z.infer<typeof invitationPreview>;
