import { z } from 'zod';
import { ALL_RIGHTS } from '../access/rights';
import { displayName } from '../names';
import { workspaceView } from '../workspaces/schema';

const MIN_PASSWORD_LENGTH = 8;

const email = z.string().trim().toLowerCase().max(254);
const password = z.string().max(1024);

export const signIn = z.object({ email, password });

export const signUp = z.strictObject({
  name: displayName,
  // What a browser's e-mail field accepts, which includes hosts without a dot.
  email: email.regex(z.regexes.html5Email, 'Enter an e-mail address'),
  password: password.min(MIN_PASSWORD_LENGTH, `Use at least ${MIN_PASSWORD_LENGTH} characters`),
});

export const setup = signUp.extend({ token: z.string().describe('From the link that the server prints.') });

export const instanceView = z.object({ needsSetup: z.boolean(), signUpOpen: z.boolean() }).meta({ id: 'Instance' });

export const instanceInput = z.strictObject({ signUpOpen: z.boolean() });

const userView = z.object({ name: z.string(), email: z.string(), isOperator: z.boolean() });

export const meView = z
  .object({
    user: userView.nullable().describe('Null for an API key.'),
    workspace: workspaceView,
    rights: z.array(z.enum(ALL_RIGHTS)),
  })
  .meta({ id: 'Me' });

export type SignUp = z.infer<typeof signUp>;
export type Setup = z.infer<typeof setup>;
export type InstanceView = z.infer<typeof instanceView>;
export type UserView = z.infer<typeof userView>;
export type MeView = z.infer<typeof meView>;
