import { z } from 'zod';
import { ALL_RIGHTS, ROLES } from '@/lib/rights';
import { displayName } from '../names';
import { workspaceView } from '../workspaces/schema';

const MIN_PASSWORD_LENGTH = 8;

const email = z.string().trim().toLowerCase().max(254);
const password = z.string().max(1024);
const newPassword = password.min(MIN_PASSWORD_LENGTH, `Use at least ${MIN_PASSWORD_LENGTH} characters`);
const revokeKeys = z.boolean().default(true).describe('Also revoke the API keys and invitations that the person made.');

/** What a browser's e-mail field accepts, which includes hosts without a dot. */
export const emailAddress = email.regex(z.regexes.html5Email, 'Enter an e-mail address');

export const signIn = z.object({ email, password });

export const signUp = z.strictObject({ name: displayName, email: emailAddress, password: newPassword });

export const setup = signUp.extend({ token: z.string().describe('From the link that the server prints.') });

export const passwordProof = z.strictObject({ current: password });

export const passwordChange = passwordProof.extend({ password: newPassword, revokeKeys });

export const passwordReset = z.strictObject({ token: z.string().max(500), password: newPassword, revokeKeys });

export const instanceView = z
  .object({
    needsSetup: z.boolean(),
    signUpOpen: z.boolean(),
    sendsMail: z.boolean(),
    singleSignOn: z.string().nullable().describe("The OpenID provider's name, if there is one."),
  })
  .meta({ id: 'Instance' });

export const instanceInput = z.strictObject({ signUpOpen: z.boolean() });

const userView = z.object({ id: z.string(), name: z.string(), email: z.string(), isOperator: z.boolean() });

export const emailConfirmed = z
  .boolean()
  .describe('A mailed link, single sign-on or an admin has confirmed the address, so approvals can be assigned to it.');

export const meView = z
  .object({
    user: userView.nullable().describe('Null for an API key.'),
    workspace: workspaceView,
    role: z.enum(ROLES).nullable().describe('Null for an API key.'),
    rights: z.array(z.enum(ALL_RIGHTS)),
    emailConfirmed: emailConfirmed.optional(),
  })
  .meta({ id: 'Me' });

export const accountView = userView
  .extend({
    hasPassword: z.boolean(),
    hasSingleSignOn: z.boolean(),
    canCreateWorkspaces: z.boolean(),
    workspaces: z.array(workspaceView.extend({ role: z.enum(ROLES) })),
  })
  .meta({ id: 'Account' });

export type SignUp = z.infer<typeof signUp>;
export type Setup = z.infer<typeof setup>;
export type PasswordChange = z.infer<typeof passwordChange>;
export type PasswordReset = z.infer<typeof passwordReset>;
export type InstanceView = z.infer<typeof instanceView>;
export type UserView = z.infer<typeof userView>;
export type MeView = z.infer<typeof meView>;
export type AccountView = z.infer<typeof accountView>;
